package io.evenkeel.core.balancer;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Member;

/** Power of two choices, comparing members by the time that one more request is likely to take. */
final class PeakEwma extends TwoChoices {
  private static final double DECAY_NANOS = SECONDS.toNanos(10);

  @Override
  boolean isBetter(Member member, Member other) {
    if (member.latencyNanos() == 0 || other.latencyNanos() == 0) {
      return super.isBetter(member, other); // without both latencies, compare load only
    }
    return cost(member) < cost(other);
  }

  /**
   * An idle member's latency decays, so that the member is tried again however slow it once was.
   * With a request in flight the last measurement counts in full, so only one request at a time
   * tries it.
   */
  private static double cost(Member member) {
    double decay =
        member.inFlight() == 0 ? StrictMath.exp(-member.latencyAgeNanos() / DECAY_NANOS) : 1;
    double ramp = member.effectiveWeight() / member.upstream().weight();
    // Weight divides the load but not the latency: the draw already favours heavy members, and
    // weight does not make a response faster.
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
