package io.evenkeel.core.pool.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/**
 * A pool's totals, which outlive its members. They are written under the pool's lock, and any
 * thread may read them.
 */
public final class PoolStats {
  /**
   * A pool keeps statistics only while one of its listeners also implements this interface.
   * Registering as a listener works through an application's wrapper around the pool too.
   */
  public interface Reader {
    /** The pool calls this once, when the listener is added. */
    void read(PoolStats stats, IntSupplier openLeases, IntSupplier queueDepth);
  }

  public final LeaseStats leases = new LeaseStats();
  public final DurationStats waits = new DurationStats();
  public final AtomicLong refusedAsBusy = new AtomicLong();
  public final AtomicLong refusedAsUnavailable = new AtomicLong();
}
