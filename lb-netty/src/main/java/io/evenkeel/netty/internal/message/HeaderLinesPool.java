package io.evenkeel.netty.internal.message;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayDeque;

/** Storage that heads have finished with, kept by each event loop for the next ones. */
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

  /** The caller must have no other reference. Not calling this costs only garbage. */
  public static void giveBack(HeaderLines lines) {
    ArrayDeque<HeaderLines> spare = SPARE.get();
    if (lines.capacity() <= MOST_BYTES && spare.size() < MOST_KEPT) {
      spare.addLast(lines);
    }
  }
}
