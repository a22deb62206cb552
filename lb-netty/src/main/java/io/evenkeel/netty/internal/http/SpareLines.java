package io.evenkeel.netty.internal.http;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayDeque;

/** Storage that heads have finished with, kept by each event loop for the next ones. */
final class SpareLines {
  private static final int USUAL_BYTES = 1024;
  private static final int USUAL_LINES = 16;
  private static final int MOST_BYTES = 2 * USUAL_BYTES;
  private static final int MOST_KEPT = 512;

  private static final FastThreadLocal<ArrayDeque<FieldLines>> SPARE =
      new FastThreadLocal<>() {
        @Override
        protected ArrayDeque<FieldLines> initialValue() {
          return new ArrayDeque<>();
        }
      };

  private SpareLines() {}

  static FieldLines take() {
    FieldLines spare = SPARE.get().pollLast();
    return spare != null ? spare : new FieldLines(USUAL_BYTES, USUAL_LINES);
  }

  /** The caller must have no other reference. Not calling this costs only garbage. */
  static void giveBack(FieldLines lines) {
    ArrayDeque<FieldLines> spare = SPARE.get();
    if (lines.capacity() <= MOST_BYTES && spare.size() < MOST_KEPT) {
      spare.addLast(lines);
    }
  }
}
