package io.evenkeel.netty.internal.channel;

import static java.util.Objects.requireNonNull;

import io.netty.util.concurrent.EventExecutor;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Many short timeouts that share one scheduled task, for timeouts that nearly every request sets
 * and few reach. Scheduling each would cost a system call whenever it became the loop's earliest.
 * Confined to its event loop.
 */
public final class SharedTimer {
  private final EventExecutor loop;
  private final Deadline earliest;
  private final NavigableSet<Timeout> pending =
      new TreeSet<>(
          (a, b) -> a.due != b.due ? Long.signum(a.due - b.due) : Long.compare(a.order, b.order));
  private long created;

  public SharedTimer(EventExecutor loop) {
    this.loop = loop;
    this.earliest = new Deadline(loop, this::runDue);
  }

  public Timeout after(long nanos, Runnable action) {
    Timeout timeout = new Timeout(loop.ticker().nanoTime() + nanos, created++, action);
    pending.add(timeout);
    if (pending.first() == timeout) {
      earliest.expireIn(nanos);
    }
    return timeout;
  }

  /** Cancels the scheduled task if no timeout needs it. */
  public void stopIfIdle() {
    if (pending.isEmpty()) {
      earliest.cancel();
    }
  }

  private void runDue() {
    long now = loop.ticker().nanoTime();
    long before = created;
    try {
      // A timeout that an action sets waits for the next turn, so that this loop ends.
      while (!pending.isEmpty()
          && pending.first().due - now <= 0
          && pending.first().order < before) {
        requireNonNull(pending.pollFirst()).action.run();
      }
    } finally {
      if (!pending.isEmpty()) {
        earliest.expireIn(pending.first().due - loop.ticker().nanoTime());
      }
    }
  }

  /** An action that runs once when its time has come, unless it is cancelled. */
  public final class Timeout {
    private final long due;
    private final long order;
    private final Runnable action;

    private Timeout(long due, long order, Runnable action) {
      this.due = due;
      this.order = order;
      this.action = action;
    }

    public void cancel() {
      pending.remove(this);
    }
  }
}
