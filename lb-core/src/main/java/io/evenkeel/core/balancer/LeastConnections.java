package io.evenkeel.core.balancer;

/** Picks the member with the least load per unit of weight. Members that tie take turns. */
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
