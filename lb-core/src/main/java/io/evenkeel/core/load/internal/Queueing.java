package io.evenkeel.core.load.internal;

/**
 * Finds out whether requests queue at the members, without knowing their capacity. With workers to
 * spare, a request's latency does not depend on how many others are open. With none, it grows in
 * proportion. So this fits a line through the logarithms of the two, whose slope goes from 0 to 1.
 */
final class Queueing {
  private static final int SAMPLES = 1024;
  private static final double BUSY_SLOPE = 0.2;

  private int count;
  private double meanLoad;
  private double meanLatency;
  private double loadVariance;
  private double latencyVariance;
  private double covariance;

  /** Adds a response, with the number of requests that were open when it was asked for. */
  void add(int open, double logLatency) {
    count = Math.min(count + 1, SAMPLES);
    double load = Norm.logOf(open) - meanLoad;
    double latency = logLatency - meanLatency;
    double kept = 1 - 1.0 / count;
    meanLoad += load / count;
    meanLatency += latency / count;
    loadVariance = kept * (loadVariance + load * load / count);
    latencyVariance = kept * (latencyVariance + latency * latency / count);
    covariance = kept * (covariance + load * latency / count);
  }

  /** Whether the slope is steep, even after its standard error has been taken off. */
  boolean isEvident() {
    double error = Math.sqrt(latencyVariance * loadVariance / Math.max(1, count));
    return covariance - error > BUSY_SLOPE * loadVariance;
  }
}
