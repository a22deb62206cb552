package io.evenkeel.core.balancer;

/** Prefers the smallest load per unit of weight; equals take turns. */
final class LeastConnections implements Balancer {
  @Override
  public Picker newPicker(Roster roster) {
    return Rotation.of(roster, member -> member.inFlight() / member.effectiveWeight());
  }

  @Override
  public String toString() {
    return "least-connections";
  }
}
