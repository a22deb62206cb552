package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;

/** One draw. */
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
