package io.evenkeel.core.health.internal;

import static java.util.Objects.requireNonNull;

import java.util.TreeSet;
import java.util.function.LongSupplier;

/**
 * Timers that need no scheduler: the pool runs those that are due at its next operation. Guarded by
 * the pool's lock.
 */
public final class LazyTimers {
  private final LongSupplier clock;
  private final TreeSet<Timer> pending =
      new TreeSet<>(
          (a, b) -> a.due != b.due ? Long.signum(a.due - b.due) : Long.compare(a.order, b.order));
  private long created;

  public LazyTimers(LongSupplier clock) {
    this.clock = clock;
  }

  public long now() {
    return clock.getAsLong();
  }

  public Timer after(long nanos, Runnable action) {
    Timer timer = new Timer(now() + nanos, created++, action);
    pending.add(timer);
    return timer;
  }

  /**
   * Runs the due timers and returns whether there were any. Every request calls this, so it reads
   * the clock only if a timer is pending.
   */
  public boolean runDue() {
    boolean ran = false;
    while (!pending.isEmpty() && pending.first().due - now() <= 0) {
      requireNonNull(pending.pollFirst()).action.run();
      ran = true;
    }
    return ran;
  }

  /** An action that runs once when its time has come, unless it is cancelled. */
  public final class Timer {
    private final long due;
    private final long order;
    private final Runnable action;

    private Timer(long due, long order, Runnable action) {
      this.due = due;
      this.order = order;
      this.action = action;
    }

    public void cancel() {
      pending.remove(this);
    }
  }
}
