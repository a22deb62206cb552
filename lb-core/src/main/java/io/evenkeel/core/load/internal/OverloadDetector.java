package io.evenkeel.core.load.internal;

/**
 * Tells overload from a fleet that has only become slower. Both raise the latency and the number of
 * open requests. In a slower fleet they level off after a round or two, as responses catch up with
 * arrivals. Under overload they go on growing until callers give up.
 */
final class OverloadDetector {
  /** A step is a growth by this factor, in both the latency and the open requests. */
  private static final double STEP = 1.25;

  private static final int STEPS_TO_OVERLOAD = 3;

  /** Without a step in this many rounds, responses are keeping up with arrivals. */
  private static final int ROUNDS_TO_SETTLE = 14;

  private final BaseLatency base;

  /** How many were unanswered after the last round, if that lost its callers. Otherwise 0. */
  private int unansweredAtLoss;

  private int steps;
  private int roundsSinceStep;
  private double latencyAtStep;
  private int unansweredAtStep;
  private double throughputAtStep;

  OverloadDetector(BaseLatency base) {
    this.base = base;
  }

  /** Whether latency is high and has grown more than once, though overload is not yet certain. */
  boolean isSuspicious() {
    return steps > 1;
  }

  void reset() {
    unansweredAtLoss = 0;
    steps = 0;
  }

  /** Whether most callers gave up on waits that were well above the usual. */
  static boolean losesCallers(Round round, BaseLatency base) {
    return round.abandonedShare() > 0.5
        && round.latency()
            > Math.max(STEP * base.nanos(), base.nanos() + BaseLatency.HARMLESS_NANOS);
  }

  boolean isOverloadedAfter(Round round, int unanswered, long now) {
    double latency = round.latency();
    // Many callers also leave when their own process stops, but then none take their places.
    boolean losing = losesCallers(round, base);
    boolean keepsLosing = losing && unansweredAtLoss > 0 && unanswered > unansweredAtLoss / 2;
    unansweredAtLoss = losing ? unanswered : 0;
    if (keepsLosing) {
      return true;
    }
    if (latency <= base.tolerated()) {
      steps = 0;
    } else if (steps == 0 || (latency > STEP * latencyAtStep && hasGrown(unanswered))) {
      boolean catchingUp = steps > 0 && isHigher(round, throughputAtStep, now);
      steps += catchingUp ? 0 : 1;
      throughputAtStep = round.throughput(now);
      roundsSinceStep = 0;
      latencyAtStep = latency;
      unansweredAtStep = unanswered;
    } else if (++roundsSinceStep >= ROUNDS_TO_SETTLE) {
      steps = 0;
      base.accept(latency);
    }
    // A slowdown lowers the throughput at first. A higher one shows that more requests are coming.
    boolean surge = isHigher(round, base.usualThroughput(), now);
    // A burst on a busy fleet can make the steps too, but leaves a smaller backlog.
    return steps >= STEPS_TO_OVERLOAD - (surge ? 1 : 0)
        && unanswered > (surge ? 2 : 3) * base.bestThroughput() * base.concurrencyPerThroughput();
  }

  /**
   * Whether the round's throughput is above this by more than chance. Overloaded members' is not.
   */
  private static boolean isHigher(Round round, double throughput, long now) {
    return round.throughput(now) > (1.1 + 2 / Math.sqrt(round.count())) * throughput;
  }

  /** A small count varies by more than a step through chance alone. */
  private boolean hasGrown(int unanswered) {
    return unanswered > STEP * unansweredAtStep + Math.sqrt(unansweredAtStep);
  }
}
