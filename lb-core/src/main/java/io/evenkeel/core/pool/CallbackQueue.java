package io.evenkeel.core.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Callbacks that are queued under the pool's lock and run after it is released. Thread-safe.
 *
 * <p>One thread at a time runs them, in order. A callback that calls the pool only adds to the
 * queue, so a chain of callbacks cannot overflow the stack.
 */
final class CallbackQueue {
  private static final Logger LOG = LoggerFactory.getLogger(CallbackQueue.class);

  private final Queue<Runnable> callbacks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean running = new AtomicBoolean();

  void add(Runnable callback) {
    callbacks.add(callback);
  }

  /** Runs the callbacks, unless a thread is already running them. Call this with no lock held. */
  void runAll() {
    // The loop checks again because a callback may be added just before the flag is cleared.
    while (!callbacks.isEmpty() && running.compareAndSet(false, true)) {
      try {
        runEach(callbacks);
      } finally {
        running.set(false);
      }
    }
  }

  /** Removes and runs callbacks until the queue is empty. Failures are logged. */
  static void runEach(Queue<Runnable> queue) {
    for (Runnable callback = queue.poll(); callback != null; callback = queue.poll()) {
      try {
        callback.run();
      } catch (Throwable failure) {
        // Do not rethrow: this thread may have a lease to return, and other callbacks are queued.
        LOG.warn("A pool's listener failed", failure);
      }
    }
  }
}
