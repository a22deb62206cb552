package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.function.ToDoubleFunction;

/** A sum over members that the pool's notifications keep current. */
final class Total {
  /** Terms are whole multiples of 1/1024, so that the sum never drifts. */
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
