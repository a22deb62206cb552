package io.evenkeel.core.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls into foreign code, decided under the pool's lock and made after it is released.
 *
 * <p>One thread at a time delivers, in order. A callback that uses the pool only adds to the queue,
 * so a chain of them cannot overflow the stack.
 */
final class Outbox {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);

  private final Queue<Runnable> calls = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean delivering = new AtomicBoolean();

  void post(Runnable call) {
    calls.add(call);
  }

  /** Call with no lock held. */
  void deliver() {
    while (!calls.isEmpty() && delivering.compareAndSet(false, true)) {
      try {
        for (Runnable call = calls.poll(); call != null; call = calls.poll()) {
          run(call);
        }
      } finally {
        delivering.set(false);
      }
    }
  }

  private static void run(Runnable call) {
    try {
      call.run();
    } catch (Throwable failure) {
      // Whoever delivers may have a lease to return, and other calls wait behind this one.
      LOG.warn("A pool's listener failed", failure);
    }
  }
}
