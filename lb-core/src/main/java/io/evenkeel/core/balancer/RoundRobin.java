package io.evenkeel.core.balancer;

/** Gives all members the same rank, so that only their turns in the {@link Rotation} decide. */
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
