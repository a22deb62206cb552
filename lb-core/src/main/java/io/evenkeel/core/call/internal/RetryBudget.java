package io.evenkeel.core.call.internal;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits retries to a fraction of the requests. Each request earns that fraction of a retry, and a
 * few retries can be saved up. However long an outage lasts, retries then raise the load by that
 * fraction at most. Thread-safe.
 */
public final class RetryBudget {
  private static final long ONE = 1000;

  /**
   * Enough for the requests in flight when one member fails, and for a pool with little traffic.
   */
  private static final long MOST_SAVED = 20 * ONE;

  private final AtomicLong balance = new AtomicLong(MOST_SAVED);

  public void earn(double fraction) {
    if (balance.get() < MOST_SAVED) {
      balance.addAndGet(Math.round(fraction * ONE));
    }
  }

  boolean spend() {
    return balance.getAndUpdate(saved -> saved >= ONE ? saved - ONE : saved) >= ONE;
  }

  void refund() {
    balance.addAndGet(ONE);
  }
}
