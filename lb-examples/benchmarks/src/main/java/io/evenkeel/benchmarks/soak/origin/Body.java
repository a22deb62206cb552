package io.evenkeel.benchmarks.soak.origin;

import java.io.InputStream;

/** Bytes that depend on a seed and on their offset, so that none can be moved or swapped unseen. */
public final class Body extends InputStream {
  private final long seed;
  private final int length;
  private int offset;

  public Body(long seed, int length) {
    this.seed = seed;
    this.length = length;
  }

  static byte at(long seed, long offset) {
    long mixed = (seed * 0x9E3779B97F4A7C15L + offset) * 0xBF58476D1CE4E5B9L;
    return (byte) (((mixed ^ (mixed >>> 31)) * 0x94D049BB133111EBL) >>> 56);
  }

  @Override
  public int read() {
    return offset == length ? -1 : at(seed, offset++) & 0xFF;
  }

  @Override
  public int read(byte[] into, int from, int most) {
    int count = Math.min(most, length - offset);
    for (int index = 0; index < count; index++) {
      into[from + index] = at(seed, offset++);
    }
    return count == 0 && most > 0 ? -1 : count;
  }
}
