package io.evenkeel.netty.internal.memory;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Places for a few small requests on one route while the budget refuses new work. A busy route
 * fills its own places at once, and a quiet one is still served. Thread-safe.
 */
public final class Headroom {
  private static final int PLACES = 16;
  private static final int SMALL_REQUEST = 32 * 1024;

  private final AtomicInteger taken = new AtomicInteger();

  /**
   * Takes a place for work that needs this many bytes, as far as is known. If that fails, the work
   * counts as refused.
   */
  public boolean tryAcquire(Ledger ledger, long bytes) {
    if (bytes <= SMALL_REQUEST
        && taken.getAndUpdate(count -> Math.min(PLACES, count + 1)) < PLACES) {
      return true;
    }
    ledger.budget.countRefusal();
    return false;
  }

  public void release() {
    taken.decrementAndGet();
  }
}
