package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * What is normal in a pool at present, which each {@link TrackRecord} is compared with. Guarded by
 * the pool's lock.
 */
public final class Norm {
  /** Each average is over about this many requests. The spread needs more than the level. */
  private static final int LEVEL_SAMPLES = 128;

  private static final int SPREAD_SAMPLES = 512;

  /** Knowledge of a member fades over this time, or over 20 latencies if that is longer. */
  private static final double SHORTEST_FADE_NANOS = SECONDS.toNanos(4);

  private static final int FADE_LATENCIES = 20;

  private long answers;
  private double logLatency;

  /** NaN from each answer until it is next needed, which with the default strategy is seldom. */
  private double typicalNanos;

  private double variance;
  private double failureRate;

  /** Returns the logarithm that stands for a latency. */
  public static double logOf(long nanos) {
    return StrictMath.log((double) Math.max(1, nanos));
  }

  /**
   * Adds a good response.
   *
   * @param noise how far it was from its own member's usual latency, so that a slow member does not
   *     widen the spread that it is judged by
   */
  void answered(double log, double noise) {
    answers++;
    logLatency += (log - logLatency) / (double) Math.min(answers, LEVEL_SAMPLES);
    variance += (noise * noise - variance) / (double) Math.min(answers, SPREAD_SAMPLES);
    typicalNanos = Double.NaN;
  }

  void ended(boolean failed) {
    failureRate += ((failed ? 1 : 0) - failureRate) / SPREAD_SAMPLES;
  }

  boolean isKnown() {
    return answers > 0;
  }

  double logLatency() {
    return logLatency;
  }

  /** The geometric mean of recent latencies, or 0 before the first. */
  public double typicalNanos() {
    double known = typicalNanos;
    if (Double.isNaN(known)) {
      known = StrictMath.exp(logLatency);
      typicalNanos = known;
    }
    return known;
  }

  /** The variance of the logarithm of one member's latencies. */
  double variance() {
    return variance;
  }

  double failureRate() {
    return failureRate;
  }

  /** How much of what was known this long ago still counts, from 1 down to 0. */
  double fade(long nanos) {
    double fadeNanos = Math.max(SHORTEST_FADE_NANOS, FADE_LATENCIES * typicalNanos());
    return StrictMath.exp(-Math.max(0, nanos) / fadeNanos);
  }
}
