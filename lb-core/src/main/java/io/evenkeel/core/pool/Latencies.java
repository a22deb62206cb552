package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Keeps each member's latency as a moving average that jumps to peaks. Guarded by the pool's lock.
 */
final class Latencies {
  private static final double MEMORY_NANOS = SECONDS.toNanos(10);
  private static final int FAILURE_PENALTY = 10;

  /** Of the pool's recent good answers; 0 before the first. */
  private double typical;

  void answered(PoolMember member, long elapsed, long now) {
    typical = typical == 0 ? elapsed : typical + (elapsed - typical) / 32;
    record(member, elapsed, now);
  }

  /** However fast it failed, the member must come out looking slow. */
  void failed(PoolMember member, long elapsed, long now) {
    long penalty = typical == 0 ? SECONDS.toNanos(1) : (long) (FAILURE_PENALTY * typical);
    record(member, Math.max(member.latencyNanos(), Math.max(elapsed, penalty)), now);
  }

  /** An answer that was never awaited would have taken at least this long. */
  void abandoned(PoolMember member, long elapsed, long now) {
    if (member.latency > 0 && elapsed > member.latency) {
      record(member, elapsed, now);
    }
  }

  private static void record(PoolMember member, long sample, long now) {
    double kept = MEMORY_NANOS / (MEMORY_NANOS + (now - member.measuredAt));
    member.latency =
        Math.max((double) Math.max(1, sample), kept * member.latency + (1 - kept) * sample);
    member.measuredAt = now;
  }
}
