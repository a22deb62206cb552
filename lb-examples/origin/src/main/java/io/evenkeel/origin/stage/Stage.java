package io.evenkeel.origin.stage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded queue, and the pool that empties it.
 *
 * <p>An executor with a queue of its own would grow only once that was full. So the queue is kept
 * apart, and the pool lends a thread whenever an item waits and none is on its way. The pool lends
 * the thread that came back last, so a trickle of work lets the others expire.
 */
public final class Stage<T> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
  private static final long RETRY_MILLIS = 200;

  /** What a stage does to an item. It may wait for room in the next stage. */
  @FunctionalInterface
  public interface Work<T> {
    void accept(T item) throws InterruptedException;
  }

  private final String name;
  private final int capacity;
  private final BlockingQueue<T> queue;
  private final ThreadPoolExecutor pool;
  private final Work<T> work;

  // Guarded by this. While an item is queued, a thread is on its way or all are busy.
  private int busy;
  private boolean onItsWay;

  public Stage(String name, int capacity, int maxThreads, Duration threadIdle, Work<T> work) {
    this(name, capacity, maxThreads, threadIdle, task -> new Thread(task, "origin-" + name), work);
  }

  Stage(
      String name,
      int capacity,
      int maxThreads,
      Duration threadIdle,
      ThreadFactory threads,
      Work<T> work) {
    this.name = name;
    this.capacity = capacity;
    this.work = work;
    queue = new ArrayBlockingQueue<>(capacity);
    pool =
        new ThreadPoolExecutor(
            0,
            maxThreads,
            threadIdle.toNanos(),
            NANOSECONDS,
            new SynchronousQueue<>(),
            threads,
            Stage::awaitReturningThread);
  }

  /** Waits while the queue is full, which is what holds the stage before this one back. */
  public void put(T item) throws InterruptedException {
    queue.put(item);
    callThread();
  }

  public synchronized StageStatus status() {
    return new StageStatus(
        name, queue.size(), capacity, pool.getPoolSize(), busy, pool.getMaximumPoolSize());
  }

  private void callThread() throws InterruptedException {
    while (needsThread()) {
      try {
        pool.execute(this::drain);
        return;
      } catch (OutOfMemoryError noThread) {
        // How the JDK reports the system's limit on threads, which scripts count against too.
        if (canDoWithout()) {
          return;
        }
        LOG.warn("The {} stage cannot start a thread: {}", name, noThread.getMessage());
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  /** If so, the caller must send one. */
  private synchronized boolean needsThread() {
    if (onItsWay || busy == pool.getMaximumPoolSize() || queue.isEmpty()) {
      return false;
    }
    onItsWay = true;
    return true;
  }

  /** A busy thread empties the queue before it rests. */
  private synchronized boolean canDoWithout() {
    onItsWay = false;
    return busy > 0;
  }

  private void drain() {
    synchronized (this) {
      onItsWay = false;
      busy++;
    }
    for (T item = next(); item != null; item = next()) {
      try {
        callThread();
        work.accept(item);
      } catch (InterruptedException closing) {
        LOG.debug("The {} stage was interrupted", name);
      } catch (RuntimeException | Error failure) {
        LOG.error("The {} stage failed", name, failure);
      }
      // One item's interrupt must not fail the next. If it meant closing, next() knows.
      Thread.interrupted();
    }
  }

  private synchronized @Nullable T next() {
    T item = pool.isShutdown() ? null : queue.poll();
    if (item == null) {
      busy--;
    }
    return item;
  }

  /** The pool is full though not all are busy, so one thread is between its last item and rest. */
  private static void awaitReturningThread(Runnable task, ThreadPoolExecutor pool) {
    try {
      while (!pool.isShutdown() && !pool.getQueue().offer(task, 10, MILLISECONDS)) {
        if (pool.getPoolSize() < pool.getMaximumPoolSize()) {
          pool.execute(task); // It expired instead.
          return;
        }
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /** Interrupts the work in hand and waits for it. Queued items are left. */
  @Override
  public void close() {
    pool.shutdownNow();
    try {
      if (!pool.awaitTermination(10, SECONDS)) {
        LOG.warn("The {} stage is still working after it was closed", name);
      }
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }
}
