package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.function.ToDoubleFunction;

/**
 * A sum over members that the roster's watchers keep current, so that a pick need not visit every
 * member.
 */
final class Total {
  /**
   * Terms are stored as whole multiples of 1/1024, so that rounding errors cannot accumulate in the
   * sum.
   */
  private static final double SCALE = 1024;

  private long sum;

  Total(Roster roster, ToDoubleFunction<Member> term) {
    long[] terms = new long[roster.members().size()];
    for (int index = 0; index < terms.length; index++) {
      int watched = index;
      Member member = roster.members().get(index);
      Runnable refresh =
          () -> {
            long now = Math.round(term.applyAsDouble(member) * SCALE);
            sum += now - terms[watched];
            terms[watched] = now;
          };
      refresh.run();
      roster.watch(member, refresh);
    }
  }

  double get() {
    return sum / SCALE;
  }
}
