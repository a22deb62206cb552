package io.evenkeel.core.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Makes the pool's calls to the application after the pool's lock is released. Thread-safe.
 *
 * <p>The pool has no thread, so the threads that use it make these calls. There are three queues,
 * run in this order, so that application code that blocks cannot keep a waiter from its lease:
 *
 * <ol>
 *   <li><b>Submissions</b> pass a task to a scheduler: a waiter's result, or a member's first
 *       probe. They run in order, and never run an application callback.
 *   <li><b>Inline completions</b> complete the future of a waiter whose scheduler rejected the task
 *       or ran it on the submitting thread. They run the waiter's dependent stages, which may
 *       block, so several threads may work on this queue at once.
 *   <li><b>Callbacks</b> are listener events, drain and ready stages, starting and stopping
 *       discovery, and cancelling probes. They run in order, so one that blocks delays later ones.
 * </ol>
 */
final class Dispatcher {
  /**
   * The queue that a thread is running, or null for neither.
   *
   * <pre>
   * null       → SUBMITTING  dispatch() finds work
   * SUBMITTING → COMPLETING  no submission is left
   * COMPLETING → SUBMITTING  a waiter's stage calls the pool
   * COMPLETING → null        no inline completion is left
   * </pre>
   */
  private enum Phase {
    SUBMITTING,
    COMPLETING
  }

  private final CallbackQueue submissions = new CallbackQueue();
  private final Queue<Runnable> inlineCompletions = new ConcurrentLinkedQueue<>();
  private final CallbackQueue callbacks = new CallbackQueue();

  /** The number of calls in all three queues, so that the fast path makes one volatile read. */
  private final AtomicInteger queued = new AtomicInteger();

  /** Each thread's phase, which detects reentrant calls. The fast path does not read it. */
  @SuppressWarnings("ThreadLocalUsage") // a callback of one pool may use another pool
  private final ThreadLocal<@Nullable Phase> phase = new ThreadLocal<>();

  /** Queues a call that only passes a task to a scheduler. */
  void addSubmission(Runnable submission) {
    submissions.add(counted(submission));
  }

  /** Queues a call that may run application code. */
  void addCallback(Runnable callback) {
    callbacks.add(counted(callback));
  }

  /** Runs a waiter's completion now, or after the submissions if this thread is running those. */
  void complete(Runnable completion) {
    if (phase.get() == Phase.SUBMITTING) {
      inlineCompletions.add(counted(completion));
    } else {
      completion.run();
    }
  }

  /** Makes the queued calls. Call with no lock held, after every operation on the pool. */
  void dispatch() {
    if (queued.get() > 0) {
      runQueues();
    }
  }

  private Runnable counted(Runnable call) {
    queued.incrementAndGet();
    return () -> {
      queued.decrementAndGet();
      call.run();
    };
  }

  private void runQueues() {
    Phase outer = phase.get();
    if (outer == Phase.SUBMITTING) {
      return;
    }
    try {
      phase.set(Phase.SUBMITTING);
      submissions.runAll();
      // Only the outermost call runs completions, so a chain of waiters cannot overflow the stack.
      if (outer == null) {
        phase.set(Phase.COMPLETING);
        CallbackQueue.runEach(inlineCompletions);
      }
    } finally {
      phase.set(outer);
    }
    // A reentrant call leaves callbacks to the outer call, which may still have waiters to serve.
    if (outer == null) {
      callbacks.runAll();
    }
  }
}
