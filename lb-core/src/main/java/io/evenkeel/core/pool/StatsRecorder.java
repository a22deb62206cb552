package io.evenkeel.core.pool;

import io.evenkeel.core.pool.internal.LeaseStats;
import io.evenkeel.core.pool.internal.PoolStats;
import io.evenkeel.core.upstream.Outcome;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Records the statistics that meters read. It counts only while there is a reader, so a pool
 * without meters pays little. Guarded by the pool's lock.
 */
final class StatsRecorder {
  private final Set<PoolStats.Reader> readers = new HashSet<>();
  private final LongSupplier clock;
  private @Nullable PoolStats total;

  /** This one is always counted. */
  long shed;

  StatsRecorder(LongSupplier clock) {
    this.clock = clock;
  }

  PoolStats add(PoolStats.Reader reader) {
    readers.add(reader);
    total = total == null ? new PoolStats() : total;
    return total;
  }

  void remove(PoolStats.Reader reader) {
    readers.remove(reader);
    total = readers.isEmpty() ? null : total;
  }

  void responded(PoolMember member, long nanos) {
    if (total != null) {
      total.leases.latency.add(nanos);
      LeaseStats own = member.stats;
      if (own != null) {
        own.latency.add(nanos);
      }
    }
  }

  void ended(PoolMember member, Outcome outcome, long nanos) {
    if (total != null) {
      total.leases.ended(outcome, nanos);
      LeaseStats own = member.stats;
      if (own != null) {
        own.ended(outcome, nanos);
      }
    }
  }

  void queued(Waiter waiter) {
    waiter.queuedAt = clock.getAsLong();
  }

  void leftQueue(Waiter waiter) {
    if (total != null) {
      total.waits.add(clock.getAsLong() - waiter.queuedAt);
    }
  }

  void refused(NoUpstreamException refusal) {
    shed += refusal.isOverload() ? 1 : 0;
    if (total != null) {
      (refusal.isOverload() ? total.refusedAsBusy : total.refusedAsUnavailable).incrementAndGet();
    }
  }
}
