package io.evenkeel.core.pool.internal;

import io.evenkeel.core.upstream.Outcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The outcomes and durations of the leases of one member or pool. They are written under the pool's
 * lock, and any thread may read them.
 */
public final class LeaseStats {
  public static final List<Outcome> OUTCOMES =
      List.of(
          Outcome.SUCCESS,
          Outcome.FAILURE,
          Outcome.UNAVAILABLE,
          Outcome.TIMEOUT,
          Outcome.ERROR,
          Outcome.CANCELLED);

  /** A member that keeps statistics. */
  public interface Source {
    /** Returns the member's statistics. Counting starts at the first call. */
    LeaseStats stats();
  }

  public final DurationStats latency = new DurationStats();
  public final DurationStats duration = new DurationStats();
  private final AtomicLongArray outcomes = new AtomicLongArray(OUTCOMES.size());

  public void ended(Outcome outcome, long nanos) {
    int index = OUTCOMES.indexOf(outcome);
    outcomes.setOpaque(index, outcomes.getPlain(index) + 1);
    duration.add(nanos);
  }

  public long count(Outcome outcome) {
    return outcomes.get(OUTCOMES.indexOf(outcome));
  }
}
