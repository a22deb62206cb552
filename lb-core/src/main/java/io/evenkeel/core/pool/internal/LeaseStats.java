package io.evenkeel.core.pool.internal;

import io.evenkeel.core.upstream.Outcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * What became of the leases of one member or pool. Written under the pool's lock, read anywhere.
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

  /** A member that can be counted. */
  public interface Source {
    /** Counts from the first call on. */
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
