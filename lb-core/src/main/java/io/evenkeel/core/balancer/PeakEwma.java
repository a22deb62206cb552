package io.evenkeel.core.balancer;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Member;

/** Two choices, compared by the time that one more request is likely to take. */
final class PeakEwma extends TwoChoices {
  private static final double DECAY_NANOS = SECONDS.toNanos(10);

  @Override
  boolean isBetter(Member member, Member other) {
    if (member.latencyNanos() == 0 || other.latencyNanos() == 0) {
      return super.isBetter(member, other); // an unmeasured member is taken to be like its rival
    }
    return cost(member) < cost(other);
  }

  /**
   * An idle member's latency fades, so that it is tried again however slow it once was. With a
   * request in flight the last measurement counts in full, so it is tried by one at a time.
   */
  private static double cost(Member member) {
    double decay =
        member.inFlight() == 0 ? StrictMath.exp(-member.latencyAgeNanos() / DECAY_NANOS) : 1;
    double ramp = member.effectiveWeight() / member.upstream().weight();
    // The draw has favoured heavy members already, and a heavy member answers no sooner.
    return decay
        * member.latencyNanos()
        * (1 + member.inFlight() / member.effectiveWeight())
        / ramp;
  }

  @Override
  public String toString() {
    return "peak-ewma";
  }
}
