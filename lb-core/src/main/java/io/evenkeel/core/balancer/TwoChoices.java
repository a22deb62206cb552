package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;

/**
 * Power of two choices: draws two different members and picks the better. The first wins a tie, so
 * ties follow the weights.
 */
class TwoChoices implements Balancer {
  @Override
  public final Picker newPicker(Roster roster) {
    WeightedDraw draw = new WeightedDraw(roster);
    return pick -> {
      Member first = draw.next(pick);
      Member second = draw.next(pick);
      draw.putBack();
      return first != null && second != null && isBetter(second, first) ? second : first;
    };
  }

  boolean isBetter(Member member, Member other) {
    return member.inFlight() / member.effectiveWeight()
        < other.inFlight() / other.effectiveWeight();
  }

  @Override
  public String toString() {
    return "two-choices";
  }
}
