package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.core.upstream.Member;
import java.util.function.LongSupplier;

/**
 * One member's recent results, compared with its pool's {@link Norm}. Only the part of a difference
 * that chance would not explain counts: acting on noise queues requests at some members while
 * others have free workers.
 *
 * <p>It is written under the pool's lock. Another thread may read a figure that is a little stale.
 */
public final class TrackRecord {
  /** A busy member is judged by about this many of its latest requests, or more if they vary. */
  private static final double LATENCY_SAMPLES = 8;

  private static final double RESULT_SAMPLES = 64;

  /** How many standard errors of a difference are put down to chance. */
  private static final double CHANCE = 2.5;

  /** Members whose latencies are within about a fifth of each other count as equal. */
  private static final double NEGLIGIBLE = 0.2;

  /**
   * How much a difference counts that may be chance: enough to choose between members of equal
   * load. One of many balancers has too few samples for anything more.
   */
  private static final double HINT = 0.03;

  /** As if each member had this many successes more, so that one failure is no certainty. */
  private static final double ASSUMED_SUCCESSES = 4;

  /** The bound on {@link #overdue}, so that even a frozen member is tried again in time. */
  private static final double MOST_OVERDUE = 64;

  private final Norm norm;

  // These sums fade with time. They were last brought up to date at fadedAt.
  private double samples;
  private double logExcess;
  private double results;
  private double failures;
  private long fadedAt;

  private int unanswered;
  private long askedAt;

  /** Whether the member has been sent a request since it last answered any. */
  private boolean silent;

  /** How long all its requests together had waited during this silence, as of countedAt. */
  private double waitedNanos;

  private long countedAt;

  public TrackRecord(Norm norm) {
    this.norm = norm;
  }

  public void asked(long now) {
    countWaits(now, 1);
    silent = true;
    askedAt = now;
  }

  /** A good response has begun, after a wait whose {@linkplain Norm#logOf logarithm} is given. */
  public void answered(double log, long now) {
    endSilence(now);
    fadeTo(now);
    double excess = norm.isKnown() ? log - norm.logLatency() : 0;
    norm.answered(log, excess - logExcess / (samples + 1));
    addLatency(excess);
  }

  private void addLatency(double excess) {
    double most = LATENCY_SAMPLES * Math.max(1, 2 * norm.variance());
    double kept = Math.min(1, (most - 1) / Math.max(1, samples));
    samples = kept * samples + 1;
    logExcess = kept * logExcess + excess;
  }

  /** The member has answered with an error, or has refused the connection. */
  public void refused(long now) {
    endSilence(now);
  }

  /**
   * A request has stopped waiting. Its wait counts until the member next answers. As a latency it
   * is only a lower bound, so it may raise the average but not lower it.
   */
  public void abandoned(long nanos, long now) {
    countWaits(now, -1);
    fadeTo(now);
    double excess = Norm.logOf(nanos) - norm.logLatency();
    if (norm.isKnown() && excess > Math.max(0, logExcess / Math.max(1, samples))) {
      addLatency(excess);
    }
  }

  public void ended(boolean failed, long now) {
    fadeTo(now);
    norm.ended(failed);
    double kept = Math.min(1, (RESULT_SAMPLES - 1) / Math.max(1, results));
    results = kept * results + 1;
    failures = kept * failures + (failed ? 1 : 0);
  }

  /** Forgets the results, as for a member that has recovered from an outage. */
  public void forget() {
    samples = 0;
    logExcess = 0;
    results = 0;
    failures = 0;
    silent = false;
    waitedNanos = 0;
  }

  /** See {@link Member#slowness()}. */
  public double slowness(LongSupplier clock) {
    if (provenLogExcess(1) <= 0) {
      return 1; // fading only weakens evidence, so the clock need not be read
    }
    return StrictMath.exp(Math.max(0, provenLogExcess(norm.fade(clock.getAsLong() - fadedAt))));
  }

  private double provenLogExcess(double fade) {
    // Half a sample at the norm is assumed, which draws an old average toward it.
    double weight = fade * samples + 0.5;
    // Where latencies vary widely, one long request delays the next few, so samples are not
    // independent and chance explains more.
    double chance = (CHANCE + norm.variance()) * Math.sqrt(norm.variance() / (2 * weight));
    double excess = fade * logExcess / weight - NEGLIGIBLE;
    return Math.max(HINT * excess, excess - Math.max(0, chance - NEGLIGIBLE));
  }

  /** See {@link Member#overdue()}. */
  public double overdue(LongSupplier clock) {
    if (!silent || !norm.isKnown()) {
      return 1;
    }
    long now = clock.getAsLong();
    // The more latencies vary, the longer a healthy member can be silent. The polynomial is close
    // to the second moment of a log-normal latency, divided by its mean and its median.
    double variance = norm.variance();
    double usual = 2 * norm.typicalNanos() * (1 + variance * (1.5 + 3 * variance));
    double ratio = (waitedNanos + (double) unanswered * (double) (now - countedAt)) / usual;
    if (ratio <= 1) {
      return 1;
    }
    // With no request left open, only a new one can show that a pause has ended.
    double fade = norm.fade((now - askedAt) * (unanswered == 0 ? 3 : 1));
    return 1 + (Math.min(ratio, MOST_OVERDUE) - 1) * fade;
  }

  /** See {@link Member#excessFailureRate()}. */
  public double excessFailureRate(LongSupplier clock) {
    if (provenFailures(1) <= 0) {
      return 0;
    }
    return Math.max(0, provenFailures(failureFade(norm.fade(clock.getAsLong() - fadedAt))));
  }

  /** Failures fade half as fast as latencies, since trying a member again may cost a request. */
  private static double failureFade(double fade) {
    return Math.sqrt(fade);
  }

  private double provenFailures(double fade) {
    double usual = norm.failureRate();
    double weight = fade * results + ASSUMED_SUCCESSES;
    double excess = fade * failures / weight - usual;
    return excess <= 0 ? 0 : excess - CHANCE * Math.sqrt(usual * (1 - usual) / (2 * weight));
  }

  private void endSilence(long now) {
    countWaits(now, -1);
    silent = false;
    waitedNanos = 0;
  }

  private void countWaits(long now, int change) {
    waitedNanos += silent ? (double) unanswered * (double) (now - countedAt) : 0;
    countedAt = now;
    unanswered += change;
  }

  private void fadeTo(long now) {
    // Under heavy traffic the step is too small to matter, and is left to add up.
    if (Math.abs(now - fadedAt) > MILLISECONDS.toNanos(10)) {
      double fade = norm.fade(now - fadedAt);
      samples *= fade;
      logExcess *= fade;
      results *= failureFade(fade);
      failures *= failureFade(fade);
      fadedAt = now;
    }
  }
}
