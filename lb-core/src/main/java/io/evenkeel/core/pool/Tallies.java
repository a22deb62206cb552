package io.evenkeel.core.pool;

import io.evenkeel.core.pool.internal.LeaseTally;
import io.evenkeel.core.pool.internal.PoolTally;
import io.evenkeel.core.upstream.Outcome;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the counts for meters, while there is a reader. Guarded by the pool's lock. */
final class Tallies {
  private final Set<PoolTally.Reader> readers = new HashSet<>();
  private final LongSupplier clock;
  private @Nullable PoolTally total;

  Tallies(LongSupplier clock) {
    this.clock = clock;
  }

  PoolTally add(PoolTally.Reader reader) {
    readers.add(reader);
    total = total == null ? new PoolTally() : total;
    return total;
  }

  void remove(PoolTally.Reader reader) {
    readers.remove(reader);
    total = readers.isEmpty() ? null : total;
  }

  void answered(PoolMember member, long nanos) {
    if (total != null) {
      total.leases.latency.add(nanos);
      LeaseTally own = member.tally;
      if (own != null) {
        own.latency.add(nanos);
      }
    }
  }

  void ended(PoolMember member, Outcome outcome, long grantedAt) {
    if (total != null) {
      long nanos = clock.getAsLong() - grantedAt;
      total.leases.ended(outcome, nanos);
      LeaseTally own = member.tally;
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
    if (total != null) {
      (refusal.isOverload() ? total.refusedAsBusy : total.refusedAsUnavailable).incrementAndGet();
    }
  }
}
