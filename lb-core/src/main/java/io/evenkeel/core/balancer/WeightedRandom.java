package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;

/** Picks a member at random, in proportion to its effective weight. */
final class WeightedRandom implements Balancer {
  @Override
  public Picker newPicker(Roster roster) {
    WeightedDraw draw = new WeightedDraw(roster);
    return pick -> {
      Member member = draw.next(pick);
      draw.putBack();
      return member;
    };
  }

  @Override
  public String toString() {
    return "random";
  }
}
