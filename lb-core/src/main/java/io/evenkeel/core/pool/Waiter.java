package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/**
 * One caller in the wait queue. Its future completes on its own scheduler, so that its stages do
 * not run on the thread that freed the slot. Call its methods with no lock held.
 *
 * <p>Whatever the scheduler throws is treated as a rejection. Otherwise the lease would go to a
 * caller that never receives it, and the other waiters would lose that slot.
 */
final class Waiter {
  final LeaseRequest request;
  final CompletableFuture<Lease> result = LeaseFuture.create();
  private final ScheduledExecutorService scheduler;
  private final Dispatcher dispatcher;
  private volatile boolean granted;

  /** The queue sets this when the waiter joins, before the timer starts. */
  Duration timeout = Duration.ZERO;

  /** Where it stands among the waiters of its priority. The queue sets this when it joins. */
  long place;

  // StatsRecorder owns this field, under the pool's lock.
  long queuedAt;

  Waiter(LeaseRequest request, ScheduledExecutorService scheduler, Dispatcher dispatcher) {
    this.request = request;
    this.scheduler = scheduler;
    this.dispatcher = dispatcher;
  }

  /** Runs the action if the future completes with anything but a lease from the queue. */
  void onGivingUp(Runnable action) {
    result.whenComplete(
        (lease, failure) -> {
          if (!granted) {
            action.run();
          }
        });
  }

  void startTimer(Runnable onTimeout) {
    try {
      Future<?> timer = scheduler.schedule(onTimeout, timeout.toNanos(), NANOSECONDS);
      result.whenComplete((lease, failure) -> timer.cancel(false));
    } catch (Throwable schedulerFailure) {
      result.completeExceptionally(schedulerFailure);
    }
  }

  void grant(Lease lease) {
    granted = true;
    try {
      completeOnScheduler(
          () -> {
            if (!result.complete(lease)) {
              lease.close(); // the caller gave up after the lease was granted
            }
          });
    } catch (Throwable schedulerFailure) {
      lease.close();
      dispatcher.complete(() -> result.completeExceptionally(schedulerFailure));
    }
  }

  void refuse(Throwable cause) {
    Runnable failure = () -> result.completeExceptionally(cause);
    try {
      completeOnScheduler(failure);
    } catch (Throwable schedulerFailure) {
      dispatcher.complete(failure);
    }
  }

  /**
   * The completion goes through the dispatcher because a scheduler may run the task on the calling
   * thread.
   */
  private void completeOnScheduler(Runnable completion) {
    scheduler.execute(() -> dispatcher.complete(completion));
  }
}
