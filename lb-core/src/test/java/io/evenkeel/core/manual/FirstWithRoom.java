package io.evenkeel.core.manual;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.upstream.Member;

/** Fills members in list order, so that the last ones stay idle and can be scaled away. */
record FirstWithRoom(int room) implements Balancer {
  @Override
  public Picker newPicker(Roster roster) {
    Picker whenAllAreFull = Balancer.leastConnections().newPicker(roster);
    return pick -> {
      for (Member member : roster.members()) {
        if (pick.allows(member) && member.inFlight() < room * member.effectiveWeight()) {
          return member;
        }
      }
      return whenAllAreFull.pick(pick);
    };
  }
}
