package io.evenkeel.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The fixed hash. Users' caches depend on it, so nothing here may ever change. */
public final class Hashes {
  // Far from the ring's probes, so that neither choice depends on a key's member or on the other.
  public static final int SPILL_DRAW = 1000;
  public static final int SPLIT_DRAW = 1001;

  private Hashes() {}

  /** 64-bit FNV-1a of the text's UTF-8 bytes. */
  public static long seed(String text) {
    long hash = 0xcbf29ce484222325L;
    for (byte octet : text.getBytes(UTF_8)) {
      hash = (hash ^ (octet & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }

  /** The output of SplitMix64 at this index, counted from 0. */
  public static long draw(long seed, int index) {
    long bits = seed + (index + 1L) * 0x9e3779b97f4a7c15L;
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }

  /** The bits as a fraction of at least 0 and less than 1. */
  public static double fraction(long bits) {
    return (bits >>> 11) * 0x1.0p-53;
  }
}
