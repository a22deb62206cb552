package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Tracks one percentile of roughly the last thousand latencies, in a histogram. */
final class Percentile {
  /** Buckets are a tenth wide in the logarithm, from about a millisecond to about six hours. */
  private static final double BUCKET = 0.1;

  private static final double LOWEST = Norm.logOf(MILLISECONDS.toNanos(1));
  private static final int BUCKETS = 170;

  private static final int FEWEST_SAMPLES = 20;
  private static final int BATCH = 32;
  private static final float KEPT_PER_BATCH = 31f / 32;

  private final float[] counts = new float[BUCKETS];
  private final double shareAbove;
  private double total;
  private int sinceUpdate;
  private volatile long nanos;

  Percentile(double shareAbove) {
    this.shareAbove = shareAbove;
  }

  /** At least a millisecond, or 0 while there are too few samples. Any thread may read it. */
  long nanos() {
    return nanos;
  }

  void add(double log) {
    counts[(int) Math.max(0, Math.min(BUCKETS - 1, (log - LOWEST) / BUCKET))]++;
    total++;
    if (++sinceUpdate >= (nanos == 0 ? FEWEST_SAMPLES : BATCH)) {
      sinceUpdate = 0;
      nanos = find();
      total *= KEPT_PER_BATCH;
      for (int index = 0; index < BUCKETS; index++) {
        // Tiny counts are dropped, because arithmetic on subnormal numbers is slow.
        counts[index] = counts[index] < 1e-3 ? 0 : counts[index] * KEPT_PER_BATCH;
      }
    }
  }

  private long find() {
    double above = shareAbove * total;
    int index = BUCKETS - 1;
    for (; index > 0 && counts[index] <= above; index--) {
      above -= counts[index];
    }
    double within = counts[index] > above ? 1 - above / counts[index] : 0;
    return (long) StrictMath.exp(LOWEST + BUCKET * (index + within));
  }
}
