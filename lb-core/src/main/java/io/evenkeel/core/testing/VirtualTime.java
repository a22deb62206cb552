package io.evenkeel.core.testing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A clock and a scheduler that move only when told to.
 *
 * <pre>{@code
 * VirtualTime time = new VirtualTime();
 * UpstreamPool pool = UpstreamPool.builder("orders").clock(time::nanoTime).scheduler(time).build();
 * time.advance(Duration.ofSeconds(30));
 * }</pre>
 *
 * <p>Tasks run on the thread that advances the time, in order of their due time and then of their
 * submission. An exception from a task given to {@link #execute} reaches that caller. Not
 * thread-safe, and nothing may wait for one of its futures, since no other thread will run it.
 */
public final class VirtualTime extends AbstractExecutorService implements ScheduledExecutorService {
  private final TreeSet<Task<?>> tasks =
      new TreeSet<>(
          Comparator.<Task<?>>comparingLong(task -> task.due)
              .thenComparingLong(task -> task.order));
  private long now;
  private long submitted;
  private boolean shutdown;

  /** Starts at time zero. */
  public VirtualTime() {}

  /** The nanoseconds that have passed. */
  public long nanoTime() {
    return now;
  }

  /** Moves the clock on, stopping at each task that falls due to run it. */
  public void advance(Duration duration) {
    long end = now + Checks.notNegative("the time to advance", duration).toNanos();
    while (!tasks.isEmpty() && tasks.first().due <= end) {
      Task<?> task = requireNonNull(tasks.pollFirst());
      now = task.due;
      task.fire();
    }
    now = Math.max(now, end); // a task may have advanced the clock further
  }

  /** Runs the tasks that are due now, and those that they add for now. */
  public void runDue() {
    advance(Duration.ZERO);
  }

  /** How many tasks wait. Cancelled ones do not count. */
  public int pendingTasks() {
    return tasks.size();
  }

  @Override
  public void execute(Runnable command) {
    add(new Task<>(Executors.callable(command), 0, command), 0);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
    return schedule(Executors.callable(command), delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
    return add(new Task<>(callable, 0, null), unit.toNanos(delay));
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable command, long initialDelay, long period, TimeUnit unit) {
    long nanos = Checks.positive("period", Duration.ofNanos(unit.toNanos(period))).toNanos();
    return add(new Task<>(Executors.callable(command), nanos, null), unit.toNanos(initialDelay));
  }

  /** Behaves like {@link #scheduleAtFixedRate}, because tasks take no virtual time. */
  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable command, long initialDelay, long delay, TimeUnit unit) {
    return scheduleAtFixedRate(command, initialDelay, delay, unit);
  }

  @Override
  public void shutdown() {
    shutdown = true;
  }

  @Override
  public List<Runnable> shutdownNow() {
    shutdown = true;
    List<Runnable> dropped = List.copyOf(tasks);
    tasks.clear();
    return dropped;
  }

  @Override
  public boolean isShutdown() {
    return shutdown;
  }

  @Override
  public boolean isTerminated() {
    return shutdown && tasks.isEmpty();
  }

  /** Runs the tasks that are due, and returns without waiting. */
  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    runDue();
    return isTerminated();
  }

  private <V> Task<V> add(Task<V> task, long delay) {
    if (shutdown) {
      throw new RejectedExecutionException("virtual time has been shut down");
    }
    task.due = now + Math.min(Math.max(0, delay), Long.MAX_VALUE - now);
    task.order = submitted++;
    tasks.add(task);
    return task;
  }

  private final class Task<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private final long period;
    private final @Nullable Runnable withoutFuture;
    private long due;
    private long order;

    Task(Callable<V> work, long period, @Nullable Runnable withoutFuture) {
      super(work);
      this.period = period;
      this.withoutFuture = withoutFuture;
    }

    void fire() {
      if (withoutFuture != null) {
        withoutFuture.run();
      } else if (period == 0) {
        run();
      } else if (runAndReset() && !shutdown) {
        add(this, period);
      }
    }

    @Override
    public boolean cancel(boolean interrupt) {
      tasks.remove(this);
      return super.cancel(false);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(due - now, NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }
  }
}
