package io.evenkeel.core.manual;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import java.util.Comparator;

/** Sends a request where it would be done soonest, going by the backlog that upstreams report. */
final class SoonestDone implements Balancer {
  static final Key<Double> BACKLOG = Key.named("backlog");
  static final Key<Double> COST = Key.named("cost");

  @Override
  public Picker newPicker(Roster roster) {
    return pick -> {
      double cost = pick.attribute(COST).orElse(1.0);
      return roster.members().stream()
          .filter(pick::allows)
          .min(Comparator.comparingDouble(it -> (backlog(it) + cost) / it.effectiveWeight()))
          .orElse(null);
    };
  }

  /** A report fades, or a member that was once busy would never be asked again. */
  private static double backlog(Member member) {
    double reported =
        member
            .report(BACKLOG)
            .map(it -> it.value() / (1 + it.age().toMillis() / 100.0))
            .orElse(0.0);
    return reported + member.inFlight();
  }
}
