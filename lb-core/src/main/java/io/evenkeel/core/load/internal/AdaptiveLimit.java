package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * A limit on a pool's unanswered requests, which exists only during overload.
 *
 * <p>By Little's law it is the members' capacity times the latency that the {@link BaseLatency}
 * tolerates. That leaves enough of a queue at the members to keep every worker busy. A somewhat
 * higher latency lowers the limit only gently, and without adding up from round to round, so that
 * balancers which share a fleet do not starve one another.
 *
 * <p>A much higher latency halves the limit in each round. If that does not help, the latency is no
 * queue: it is accepted, and the cuts are undone.
 */
final class AdaptiveLimit {
  static final int NONE = Integer.MAX_VALUE;

  private static final int LOWEST = 3;

  /** Above this multiple of the tolerated latency, the limit is halved. */
  private static final double EXCESSIVE = 1.5;

  /** Latencies within this factor of each other count as the same. */
  private static final double SAME = 1.25;

  private static final int ROUNDS_BEFORE_DOUBT = 8;

  /** A limit that no request has met for this long is lifted. */
  private static final double UNUSED_NANOS = SECONDS.toNanos(10);

  private static final double STUCK_NANOS = SECONDS.toNanos(2);

  private final BaseLatency base;
  private int limit = NONE;

  /** The best throughput seen, per nanosecond. */
  private double capacity;

  /** What halving has left of the limit. It grows back to 1. */
  private double share;

  private long reachedAt;
  private long steeredAt;
  private double lastLatency;

  /** The latest cuts in a row that have left the latency the same. */
  private int cuts;

  private int roundsSinceAccepted;

  AdaptiveLimit(BaseLatency base) {
    this.base = base;
  }

  int get() {
    return limit;
  }

  void lift() {
    limit = NONE;
  }

  void reached(long now) {
    reachedAt = now;
  }

  /**
   * Lifts a limit that is not needed. It also lifts one under which nothing ends, as when long
   * polls have taken every place: no round would ever raise it.
   */
  void expire(long lastEndedAt, long now) {
    double stuckNanos = Math.max(STUCK_NANOS, 10 * Math.max(base.tolerated(), lastLatency));
    if (now - reachedAt > Math.max(UNUSED_NANOS, stuckNanos) || now - lastEndedAt > stuckNanos) {
      lift();
    }
  }

  void impose(Round round, int unanswered, long now) {
    base.accept(0); // whatever was accepted may have been the start of this queue
    capacity = Math.max(base.bestThroughput(), LOWEST / base.concurrencyPerThroughput());
    share = Math.min(1, unanswered / 2.0 / fullLimit());
    cuts = 1;
    reachedAt = now;
    apply(share * fullLimit(), round, now);
  }

  void steer(Round round, long now) {
    double excess = round.latency() / base.tolerated();
    if (reachedAt - steeredAt < 0) {
      apply(limit, round, now); // the limit held nothing back, so the round says nothing of it
      return;
    }
    if (excess > EXCESSIVE || OverloadDetector.losesCallers(round, base)) {
      cut(round, now);
      return;
    }
    cuts = 0;
    if (++roundsSinceAccepted > ROUNDS_BEFORE_DOUBT) {
      base.doubt(round.latency());
    }
    if (excess < 1) {
      // The capacity sinks slowly, or it would keep the luckiest round's throughput for ever.
      capacity = Math.max(0.99 * capacity, round.throughput(now));
    }
    share = Math.min(1, excess < 1 ? Math.max(2 * share, Math.sqrt(share)) : SAME * share);
    apply(1 + share * fullLimit() / Math.sqrt(Math.max(1, excess)), round, now);
  }

  private void cut(Round round, long now) {
    double latency = round.latency();
    // When nearly every caller gives up, the latency is only their patience and cannot change.
    boolean futile =
        Math.max(latency / lastLatency, lastLatency / latency) < SAME
            && round.abandonedShare() < 0.9;
    cuts = futile ? cuts : 0;
    // Lost callers make every balancer cut, so it is worth waiting for the others.
    if (cuts++ < (OverloadDetector.losesCallers(round, base) ? 4 : 2)) {
      share = Math.max(LOWEST, limit / 2.0) / fullLimit();
    } else {
      base.accept(latency);
      roundsSinceAccepted = 0;
      share = 1;
      cuts = 0;
    }
    apply(share * fullLimit(), round, now);
  }

  private double fullLimit() {
    return capacity * base.concurrencyPerThroughput();
  }

  private void apply(double value, Round round, long now) {
    limit = (int) Math.max(LOWEST, Math.min(value, NONE - 1));
    lastLatency = round.latency();
    steeredAt = now;
  }
}
