package io.evenkeel.core.balancer;

/** Ranks all members alike, so that only their turns decide. */
final class RoundRobin implements Balancer {
  @Override
  public Picker newPicker(Roster roster) {
    return Rotation.of(roster, member -> 0);
  }

  @Override
  public String toString() {
    return "round-robin";
  }
}
