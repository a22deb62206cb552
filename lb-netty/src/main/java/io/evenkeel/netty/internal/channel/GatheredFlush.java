package io.evenkeel.netty.internal.channel;

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayDeque;

/**
 * Delays a flush until the event loop has read from all its sockets. The writes of one iteration
 * then go out together, and wake each peer once instead of once per message. Confined to the loop.
 */
public abstract class GatheredFlush {
  private static final FastThreadLocal<Batch> BATCH = new FastThreadLocal<>();

  private final Batch batch;
  private boolean queued;

  @SuppressWarnings("ReferenceEquality") // embedded loops can share a thread
  protected GatheredFlush(EventExecutor loop) {
    Batch shared = BATCH.getIfExists();
    batch = shared != null && shared.loop == loop ? shared : new Batch(loop);
    BATCH.set(batch);
  }

  public abstract void flushNow();

  /** Has {@link #flushNow} called once at the end of the turn, however often this is. */
  protected final void requestFlush() {
    if (!queued) {
      queued = true;
      batch.add(this);
    }
  }

  /**
   * Runs all of a loop's flushes in one task, because adding to the loop's thread-safe task queue
   * is costly.
   */
  private static final class Batch implements Runnable {
    private final EventExecutor loop;
    private final ArrayDeque<GatheredFlush> due = new ArrayDeque<>();
    private boolean submitted;

    Batch(EventExecutor loop) {
      this.loop = loop;
    }

    void add(GatheredFlush flush) {
      due.add(flush);
      submit();
    }

    private void submit() {
      if (!submitted && !due.isEmpty()) {
        submitted = true;
        loop.execute(this);
      }
    }

    @Override
    public void run() {
      try {
        // A flush requested during this run waits for the next, so that other tasks get a turn.
        for (int left = due.size(); left > 0; left--) {
          GatheredFlush next = due.remove();
          next.queued = false;
          next.flushNow();
        }
      } finally {
        submitted = false;
        submit();
      }
    }
  }
}
