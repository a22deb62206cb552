package io.evenkeel.core.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * A scheduler without threads. Its tasks are run by the one caller that blocks in {@link #await},
 * which lets a blocking method be built on the asynchronous one. Any thread may submit tasks.
 */
public final class CallingThreadScheduler extends ScheduledThreadPoolExecutor {
  /** Whether the caller has left. Guarded by this object. */
  private boolean abandoned;

  public CallingThreadScheduler() {
    super(0, task -> null);
    setRemoveOnCancelPolicy(true);
  }

  /** A task that comes after the caller has left runs at once, because it may release a lease. */
  @Override
  public void execute(Runnable task) {
    synchronized (this) {
      if (!abandoned) {
        super.execute(task);
        return;
      }
    }
    task.run();
  }

  /**
   * Runs tasks until the future is done. It cancels the future if the time passes first, or if the
   * thread is interrupted. Call it once.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // these tasks only wake this thread, or cancel
  public void await(CompletableFuture<?> future, Duration timeout) throws InterruptedException {
    try {
      if (!future.isDone()) {
        schedule(() -> future.cancel(false), timeout.toNanos(), NANOSECONDS);
        future.whenComplete((result, failure) -> execute(() -> {}));
      }
      while (!future.isDone()) {
        getQueue().take().run();
      }
    } finally {
      future.cancel(false);
      synchronized (this) {
        abandoned = true;
      }
      for (Runnable due = getQueue().poll(); due != null; due = getQueue().poll()) {
        due.run();
      }
    }
  }
}
