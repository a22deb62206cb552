package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;

/**
 * One caller in the wait queue. It hears its answer on its own scheduler, so that its code never
 * runs on the thread that happened to free the slot. Call its methods with no lock held.
 */
final class Waiter {
  final LeaseRequest request;
  final CompletableFuture<Lease> result = new CompletableFuture<>();
  private final ScheduledExecutorService scheduler;

  /** Set as it joins the queue, before its timer starts. */
  Duration timeout = Duration.ZERO;

  // Owned by Tallies.
  long queuedAt;

  Waiter(LeaseRequest request, ScheduledExecutorService scheduler) {
    this.request = request;
    this.scheduler = scheduler;
  }

  void startTimer(Runnable onTimeout) {
    try {
      Future<?> timer = scheduler.schedule(onTimeout, timeout.toNanos(), NANOSECONDS);
      result.whenComplete((lease, failure) -> timer.cancel(false));
    } catch (RejectedExecutionException rejected) {
      result.completeExceptionally(rejected);
    }
  }

  void grant(Lease lease) {
    try {
      scheduler.execute(
          () -> {
            if (!result.complete(lease)) {
              lease.close(); // the caller gave up while the lease was on its way
            }
          });
    } catch (RejectedExecutionException rejected) {
      lease.close();
      result.completeExceptionally(rejected);
    }
  }

  void refuse(Throwable cause) {
    try {
      scheduler.execute(() -> result.completeExceptionally(cause));
    } catch (RejectedExecutionException rejected) {
      result.completeExceptionally(cause);
    }
  }
}
