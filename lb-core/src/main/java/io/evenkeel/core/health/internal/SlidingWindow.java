package io.evenkeel.core.health.internal;

/**
 * Counts requests and faults over a sliding window of five time slices. Guarded by the pool's lock.
 */
final class SlidingWindow {
  private static final int SLICES = 5;

  private final long[] slices = new long[2 * SLICES];
  private long current;
  long requests;
  long faults;

  /** The standard error of the difference between the fault rates of two like groups. */
  static double standardError(long faultsOfBoth, long requests, long otherRequests) {
    double rate = (double) faultsOfBoth / (requests + otherRequests);
    return Math.sqrt(rate * (1 - rate) * (1.0 / requests + 1.0 / otherRequests));
  }

  void add(boolean fault, long now, long spanNanos) {
    long slice = Math.floorDiv(now, Math.max(1, spanNanos / SLICES));
    // The slice number goes back only if the window's length was reconfigured, so discard all
    // counts.
    long expired = slice < current ? SLICES : Math.min(SLICES, slice - current);
    for (long back = 0; back < expired; back++) {
      int at = 2 * Math.floorMod(slice - back, SLICES);
      requests -= slices[at];
      faults -= slices[at + 1];
      slices[at] = 0;
      slices[at + 1] = 0;
    }
    current = slice;
    int at = 2 * Math.floorMod(slice, SLICES);
    slices[at]++;
    requests++;
    if (fault) {
      slices[at + 1]++;
      faults++;
    }
  }
}
