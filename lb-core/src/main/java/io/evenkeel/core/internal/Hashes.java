package io.evenkeel.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The hash functions that map keys to members. Their results must never change, because users'
 * caches depend on that mapping.
 */
public final class Hashes {
  // These draw indexes differ from each other and from those that HashRing uses, so a key's zone,
  // its traffic split and its member are independent.
  public static final int SPILL_DRAW = 1000;
  public static final int SPLIT_DRAW = 1001;

  private Hashes() {}

  /** Returns the 64-bit FNV-1a hash of the text's UTF-8 bytes. */
  public static long seed(String text) {
    long hash = 0xcbf29ce484222325L;
    for (byte octet : text.getBytes(UTF_8)) {
      hash = (hash ^ (octet & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }

  /** Returns the output of SplitMix64 at this index, counted from 0. */
  public static long draw(long seed, int index) {
    long bits = seed + (index + 1L) * 0x9e3779b97f4a7c15L;
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }

  /** Converts the bits to a fraction of at least 0 and less than 1. */
  public static double fraction(long bits) {
    return (bits >>> 11) * 0x1.0p-53;
  }
}
