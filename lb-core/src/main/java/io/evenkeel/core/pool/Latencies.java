package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Keeps each member's latency as a moving average that jumps to peaks. Guarded by the pool's lock.
 */
final class Latencies {
  private static final double DECAY_NANOS = SECONDS.toNanos(10);
  private static final int FAILURE_PENALTY = 10;

  /** Of the pool's recent good answers; 0 before the first. */
  private double typical;

  /** The same, each times its member's load per weight: what a failing member competes with. */
  private double typicalUnderLoad;

  void responded(PoolMember member, long elapsed, long now) {
    double load = Math.max(1, (double) member.inFlight / Math.max(1, member.upstream.weight()));
    typical = movingAverage(typical, (double) elapsed);
    typicalUnderLoad = movingAverage(typicalUnderLoad, load * (double) elapsed);
    record(member, elapsed, now);
  }

  /**
   * However fast it failed, the member must come out looking slow. One that keeps failing is also
   * always idle, so its latency doubles until that outweighs the load on the others.
   */
  void failed(PoolMember member, long elapsed, long now) {
    long penalty = typical == 0 ? SECONDS.toNanos(1) : (long) (FAILURE_PENALTY * typical);
    long doubled = (long) Math.min(2 * member.latency, FAILURE_PENALTY * typicalUnderLoad);
    record(
        member,
        Math.max(Math.max(member.latencyNanos(), doubled), Math.max(elapsed, penalty)),
        now);
  }

  /** An answer that was never awaited would have taken at least this long. */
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
