package io.evenkeel.core.pool;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes leases that were garbage collected while open. Thread-safe.
 *
 * <p>This is the last resort for callers whose leaving a {@link LeaseFuture} cannot see, such as
 * those of {@code CompletableFuture.anyOf}. Only leases that travel in a future are tracked.
 */
final class LostLeases {
  private static final Logger LOG = LoggerFactory.getLogger(LostLeases.class);

  private final String pool;
  private final ReferenceQueue<Lease> collected = new ReferenceQueue<>();
  private final Map<Reference<?>, Lease> open = new ConcurrentHashMap<>();

  LostLeases(String pool) {
    this.pool = pool;
  }

  /** Returns the lease to give to the application in place of this one. */
  Lease track(Lease lease) {
    TrackedLease tracked = new TrackedLease(lease);
    open.put(tracked.reference, lease);
    return tracked;
  }

  /** Call with no lock held. It costs one volatile read unless a lease was lost. */
  void closeAll() {
    int closed = 0;
    for (Reference<?> reference; (reference = collected.poll()) != null; ) {
      Lease lease = open.remove(reference);
      if (lease != null) {
        lease.close();
        closed++;
      }
    }
    if (closed > 0) {
      LOG.warn(
          "pool {}: closed {} lease(s) from acquire() that were garbage collected while open",
          pool,
          closed);
    }
  }

  private final class TrackedLease implements Lease {
    private final Lease lease;
    private final Reference<Lease> reference = new PhantomReference<>(this, collected);

    TrackedLease(Lease lease) {
      this.lease = lease;
    }

    @Override
    public Member member() {
      return lease.member();
    }

    @Override
    public void connected() {
      lease.connected();
    }

    @Override
    public void relayStarted() {
      lease.relayStarted();
    }

    @Override
    public void responded() {
      lease.responded();
    }

    @Override
    public long nanosUntilHedge() {
      return lease.nanosUntilHedge();
    }

    @Override
    public Optional<Lease> tryHedge() {
      return lease.tryHedge();
    }

    @Override
    public <T> void report(Key<T> key, T value) {
      lease.report(key, value);
    }

    @Override
    public void complete(Outcome outcome) {
      try {
        lease.complete(outcome);
        open.remove(reference);
      } finally {
        Reference.reachabilityFence(this); // or closeAll() could come before the outcome
      }
    }

    @Override
    public String toString() {
      return lease.toString();
    }
  }
}
