package io.evenkeel.core.upstream;

import java.util.Optional;

/**
 * A live, read-only view of an upstream in a pool.
 *
 * <p>Any thread may read it. Inside a strategy its values do not change, because the pool's lock is
 * held; elsewhere each is current, but two of them may be from different moments.
 */
public interface Member {
  /** The upstream, as last given to the pool. */
  Upstream upstream();

  /** How many leases are open, from the pick to the completion. */
  int inFlight();

  /**
   * The weight that a strategy should balance by: the upstream's, or less during slow start. It is
   * above zero whenever the member is usable.
   */
  double effectiveWeight();

  /**
   * How long the member takes to begin a response, or 0 before the first measurement. The value
   * rises to a slower sample at once, and decays toward faster ones over about ten seconds. A
   * failure counts as slow, and more so when it repeats. A member that recovers from bad health
   * starts again from 0.
   */
  long latencyNanos();

  /** How long ago the latency was last measured, or 0 if it never was. */
  long latencyAgeNanos();

  /**
   * How many times as long as its pool's other members this one has lately taken to respond. It is
   * 1 unless the member is slower by more than chance explains, and it fades back to 1 within
   * seconds if the member gets no requests.
   */
  default double slowness() {
    return 1;
  }

  /**
   * How many times as long as is usual the member's requests have waited since it last answered
   * any, from 1 to 64. This shows a pause while it lasts, before any latency does. It fades like
   * {@link #slowness()}.
   */
  default double overdue() {
    return 1;
  }

  /**
   * The share of its recent requests that the member failed, beyond its pool's share and beyond
   * chance: from 0 to 1. It fades like {@link #slowness()}.
   */
  default double excessFailureRate() {
    return 0;
  }

  /** The latest value that a lease on this member reported under this key. */
  <T> Optional<Report<T>> report(Key<T> key);

  /**
   * Whether the pool would grant a lease on this member now. That is false at {@code
   * max-in-flight}, and true of an ejected or unchecked member while no other can serve.
   */
  boolean isUsable();

  /** The member's state in the pool, which does not depend on its load. */
  MemberState state();

  /** Why the member is in that state, in words for an operator. */
  String reason();
}
