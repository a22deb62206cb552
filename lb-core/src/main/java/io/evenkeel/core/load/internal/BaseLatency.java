package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * A pool's latency while no request queues at its members, and so the latency that it tolerates.
 */
final class BaseLatency {
  /** Less queueing than this is never overload, however fast the members usually are. */
  static final double HARMLESS_NANOS = MILLISECONDS.toNanos(40);

  /** The estimates are averages over about this many requests. */
  private static final double SAMPLES = 400;

  /** A clearly higher latency is learned slowly, or the base would follow a queue that grows. */
  private static final double RISE_NANOS = SECONDS.toNanos(60);

  private static final double MARGIN = 1.25;

  private double samples;
  private double usual;
  private double skew = 1;
  private double throughput;
  private double usualThroughput;
  private double bestThroughput;
  private long learnedAt;

  /** A higher latency that has turned out to be the members' own, or 0. */
  private double accepted;

  boolean isKnown() {
    return samples > 0;
  }

  double nanos() {
    return Math.max(usual, accepted);
  }

  /** Normally the latency at which a request has queued for about as long as it is worked on. */
  double tolerated() {
    return Math.max(usual + Math.max(HARMLESS_NANOS, usual * skew), MARGIN * accepted);
  }

  /** The throughput per nanosecond while latency was tolerable. */
  double usualThroughput() {
    return usualThroughput;
  }

  /** The highest recent throughput, per nanosecond. The members' capacity is at least that. */
  double bestThroughput() {
    return bestThroughput;
  }

  /**
   * Little's law: how many requests are open for each unit of throughput, at the tolerated latency.
   */
  double concurrencyPerThroughput() {
    return tolerated() * skew;
  }

  /** Learns from a round in which no limit was in force. */
  void learn(Round round, long now) {
    double latency = round.latency();
    double share = Math.min(1, round.count() / Math.min(SAMPLES, samples + round.count()));
    double aged = isKnown() ? Math.max(0, now - learnedAt) / RISE_NANOS : 0;
    learnedAt = now;
    throughput += (round.throughput(now) - throughput) * Math.min(1, 4 * share);
    bestThroughput = Math.max(throughput, bestThroughput * StrictMath.exp(-aged));
    if (isKnown() && latency > tolerated()) {
      return;
    }
    boolean slowly = samples >= SAMPLES / 4 && latency > usual * MARGIN;
    usual += (latency - usual) * (slowly ? Math.min(share, aged) : share);
    accepted += Math.min(0, latency - accepted) * share;
    usualThroughput += (round.throughput(now) - usualThroughput) * share;
    skew += (round.skew() - skew) * share;
    samples += round.count();
  }

  /** Takes a high latency as the members' own, since it has not behaved like a queue. */
  void accept(double latency) {
    accepted = latency;
  }

  /**
   * Moves the tolerance toward a little below the latency, because what was accepted may have been
   * other balancers' queue. A queue follows it down, and the members' own latency does not.
   */
  void doubt(double latency) {
    accepted += Math.min(0, 0.85 * latency / MARGIN - accepted) / 3;
  }
}
