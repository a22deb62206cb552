package io.evenkeel.netty.internal.http2;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.Pressure;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.concurrent.Ticker;
import org.jspecify.annotations.Nullable;

/**
 * The flow-control window that one connection grants each of its streams. It follows the memory
 * budget, because a peer may fill every window at once, and the connection must be read whether or
 * not its streams can take the data.
 */
final class ReceiveWindow {
  static final int LARGEST = 256 * 1024;
  private static final int UNDER_PRESSURE = 8 * 1024;

  /**
   * The window grows no sooner than this after a change, so that a peer is not flooded with
   * SETTINGS.
   */
  private static final long PAUSE = SECONDS.toNanos(1);

  private int size;
  private long changedAt;

  ReceiveWindow(int size, long now) {
    this.size = size;
    this.changedAt = now - PAUSE;
  }

  /** The size that suits the budget now. */
  static int sizeFor(Budget budget) {
    return budget.isAt(Pressure.SMALL_READS)
        ? UNDER_PRESSURE
        : (int) Math.min(LARGEST, budget.limit() / 32);
  }

  /** The settings to send if the window should change now, and otherwise null. */
  @Nullable Http2Settings follow(Budget budget, Ticker clock) {
    int wanted = sizeFor(budget);
    if (wanted == size
        || (wanted > size
            && (budget.isAt(Pressure.NO_REPLAY) || clock.nanoTime() - changedAt < PAUSE))) {
      return null;
    }
    size = wanted;
    changedAt = clock.nanoTime();
    return new Http2Settings().initialWindowSize(size);
  }
}
