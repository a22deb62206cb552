package io.evenkeel.core.pool.internal;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A count of durations and their sum. The pool's lock allows one writer at a time, so updates need
 * no atomic operation.
 */
public final class DurationStats {
  private final AtomicLong count = new AtomicLong();

  /**
   * The sum is in microseconds, because in nanoseconds 100,000 open connections would overflow it
   * in a day.
   */
  private final AtomicLong micros = new AtomicLong();

  public void add(long nanos) {
    count.setOpaque(count.getPlain() + 1);
    micros.setOpaque(micros.getPlain() + (nanos + 500) / 1000);
  }

  public long count() {
    return count.get();
  }

  public long micros() {
    return micros.get();
  }
}
