package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Keeps each member's latency as a moving average that rises to a peak at once and decays slowly.
 * Guarded by the pool's lock.
 */
final class Latencies {
  private static final double DECAY_NANOS = SECONDS.toNanos(10);
  private static final int FAILURE_PENALTY = 10;

  /**
   * The moving average of the whole pool's successful latencies. It is 0 before the first success.
   */
  private double typical;

  /**
   * The same average with each sample multiplied by its member's load per weight. This is the cost
   * that a failing member is compared with.
   */
  private double typicalUnderLoad;

  void responded(PoolMember member, long elapsed, long now) {
    double load = Math.max(1, (double) member.inFlight / Math.max(1, member.upstream.weight()));
    typical = movingAverage(typical, (double) elapsed);
    member.responseNanos = movingAverage(member.responseNanos, (double) Math.max(1, elapsed));
    typicalUnderLoad = movingAverage(typicalUnderLoad, load * (double) elapsed);
    record(member, elapsed, now);
  }

  /**
   * Records a failure as a slow response, so that failing fast attracts no traffic. A member that
   * keeps failing is also always idle, so its latency doubles until that outweighs the load on the
   * others.
   */
  void failed(PoolMember member, long elapsed, long now) {
    long penalty = typical == 0 ? SECONDS.toNanos(1) : (long) (FAILURE_PENALTY * typical);
    long doubled = (long) Math.min(2 * member.latency, FAILURE_PENALTY * typicalUnderLoad);
    record(
        member,
        Math.max(Math.max(member.latencyNanos(), doubled), Math.max(elapsed, penalty)),
        now);
  }

  /**
   * A cancelled request gives only a lower bound for the latency, so it may raise the average but
   * not lower it.
   */
  void cancelled(PoolMember member, long elapsed, long now) {
    if (member.latency > 0 && elapsed > member.latency) {
      record(member, elapsed, now);
    }
  }

  private static double movingAverage(double average, double sample) {
    return average == 0 ? sample : average + (sample - average) / 32;
  }

  private static void record(PoolMember member, long sample, long now) {
    double kept = member.latency == 0 ? 0 : DECAY_NANOS / (DECAY_NANOS + (now - member.measuredAt));
    member.latency =
        Math.max((double) Math.max(1, sample), kept * member.latency + (1 - kept) * sample);
    member.measuredAt = now;
  }
}
