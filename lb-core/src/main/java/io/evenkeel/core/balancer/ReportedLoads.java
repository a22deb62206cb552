package io.evenkeel.core.balancer;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Report;

/**
 * Turns members' {@link LoadReport}s into penalties. Only a report above the average counts, so a
 * member gains nothing by reporting too little, or by not reporting. Guarded by the pool's lock.
 */
final class ReportedLoads {
  /** A member that gets no requests sends no reports, so a high one must fade. */
  private static final double FADE_NANOS = SECONDS.toNanos(1);

  private static final long STALE_SECONDS = 10;
  private static final int SAMPLES = 64;

  /** Utilizations this close to the average count as equal to it. */
  private static final double NEGLIGIBLE = 0.1;

  /** A member at full use counts as about five times as loaded as one at half. */
  private static final double COST = 10;

  private static final double HIGHEST = 2;

  private int count;
  private double average;

  double penalty(Member member) {
    Report<LoadReport> report = member.report(LoadReport.KEY).orElse(null);
    if (report == null
        || report.age().toSeconds() >= STALE_SECONDS
        || report.value().utilization().isEmpty()) {
      return 1;
    }
    double utilization = Math.min(HIGHEST, report.value().utilization().getAsDouble());
    count = Math.min(count + 1, SAMPLES);
    average += (utilization - average) / count;
    double excess = utilization - average - NEGLIGIBLE;
    return excess <= 0
        ? 1
        : 1 + COST * excess * StrictMath.exp(-report.age().toNanos() / FADE_NANOS);
  }
}
