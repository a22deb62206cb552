package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * The latencies of one turnover of a pool's requests. Load is judged by rounds, because single
 * requests say too little. A round lasts until as many requests have ended as were waiting at its
 * start, so it suits any rate and any latency.
 */
final class Round {
  private static final int FEWEST_SAMPLES = 20;
  private static final long SHORTEST_NANOS = MILLISECONDS.toNanos(100);

  private static final double LATENCIES = 0.75;

  private long startedAt;
  private int wanted = FEWEST_SAMPLES;
  private int toSkip;
  private int count;
  private int abandoned;
  private double logSum;
  private double nanosSum;

  /** Starts again. The first {@code skipped} requests to end will not count. */
  void restart(int unanswered, int skipped, long now) {
    startedAt = now;
    wanted = unanswered;
    toSkip = skipped;
    count = 0;
    abandoned = 0;
    logSum = 0;
    nanosSum = 0;
  }

  /** Returns whether the round is now complete. */
  boolean add(long nanos, double log, boolean wasAbandoned, long now) {
    if (toSkip > 0) {
      toSkip--;
      startedAt = now;
      return false;
    }
    count++;
    abandoned += wasAbandoned ? 1 : 0;
    logSum += log;
    nanosSum += (double) nanos;
    long elapsed = now - startedAt;
    return count >= FEWEST_SAMPLES
        && elapsed >= SHORTEST_NANOS
        && (count >= wanted || elapsed >= LATENCIES * nanosSum / count);
  }

  int count() {
    return count;
  }

  /** The geometric mean, in nanoseconds. */
  double latency() {
    return StrictMath.exp(logSum / count);
  }

  /** The arithmetic mean divided by the geometric one: 1 if all latencies are equal. */
  double skew() {
    return nanosSum / count / latency();
  }

  /** The share of the requests whose callers stopped waiting. */
  double abandonedShare() {
    return (double) abandoned / count;
  }

  /** Good responses per nanosecond. */
  double throughput(long now) {
    return (count - abandoned) / (double) Math.max(1, now - startedAt);
  }
}
