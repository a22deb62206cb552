package io.evenkeel.core.pool.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/** A pool's totals, which outlive its members. Written under the pool's lock, read anywhere. */
public final class PoolStats {
  /** A pool counts only while it has a listener of this kind, which a host's wrapper passes on. */
  public interface Reader {
    /** Called as the listener is added. */
    void read(PoolStats stats, IntSupplier openLeases, IntSupplier queueDepth);
  }

  public final LeaseStats leases = new LeaseStats();
  public final DurationStats waits = new DurationStats();
  public final AtomicLong refusedAsBusy = new AtomicLong();
  public final AtomicLong refusedAsUnavailable = new AtomicLong();
}
