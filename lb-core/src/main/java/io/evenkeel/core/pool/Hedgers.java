package io.evenkeel.core.pool;

import io.evenkeel.core.load.internal.FleetLoad;
import io.evenkeel.core.load.internal.Hedger;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A pool's {@link Hedger} for each policy in use, and its counts. Guarded by the pool's lock. */
final class Hedgers {
  private final FleetLoad fleet;

  /** The keys are weak, so that the policy of a route that was replaced is forgotten. */
  private final Map<Hedging, Hedger> byPolicy = new WeakHashMap<>();

  private @Nullable Hedger standard;

  long sent;
  long won;

  Hedgers(FleetLoad fleet) {
    this.fleet = fleet;
  }

  void configure(Hedging policy) {
    standard = of(policy);
  }

  /** Null if the request is not to be hedged. */
  @Nullable Hedger of(LeaseRequest request) {
    return request.hedging == null ? standard : of(request.hedging);
  }

  private @Nullable Hedger of(Hedging policy) {
    if (policy.budget == 0) {
      return null;
    }
    if (fleet.use() == FleetLoad.Use.NONE) {
      fleet.setUse(FleetLoad.Use.MEASURE);
    }
    return byPolicy.computeIfAbsent(policy, it -> new Hedger(it.budget, it.after.toNanos()));
  }

  long delayNanos() {
    return standard == null ? 0 : standard.delayNanos();
  }
}
