package io.evenkeel.netty.internal.message;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayDeque;

/**
 * A pool of {@link HeaderLines} for each event loop, so that the fast path need not allocate them
 * for each head.
 */
public final class HeaderLinesPool {
  private static final int USUAL_BYTES = 1024;
  private static final int USUAL_LINES = 16;
  private static final int MOST_BYTES = 2 * USUAL_BYTES;
  private static final int MOST_KEPT = 512;

  private static final FastThreadLocal<ArrayDeque<HeaderLines>> SPARE =
      new FastThreadLocal<>() {
        @Override
        protected ArrayDeque<HeaderLines> initialValue() {
          return new ArrayDeque<>();
        }
      };

  private HeaderLinesPool() {}

  public static HeaderLines take() {
    HeaderLines spare = SPARE.get().pollLast();
    return spare != null ? spare : new HeaderLines(USUAL_BYTES, USUAL_LINES);
  }

  /**
   * Returns lines to the pool. The caller must keep no reference. Lines that are never returned are
   * simply garbage collected.
   */
  public static void giveBack(HeaderLines lines) {
    ArrayDeque<HeaderLines> spare = SPARE.get();
    if (lines.capacity() <= MOST_BYTES && spare.size() < MOST_KEPT) {
      spare.addLast(lines);
    }
  }
}
