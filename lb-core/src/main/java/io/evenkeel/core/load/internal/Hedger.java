package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Decides when the requests under one hedging policy may be hedged. Guarded by the pool's lock,
 * except where a method says otherwise.
 *
 * <p>Requests that are merely slow would spend the whole budget, and those that are stuck on a
 * frozen member would then find none. So half of the savings are kept for the longest waits.
 */
public final class Hedger {
  /** The delay is chosen so that ordinary slow requests use this share of the budget. */
  private static final double ORDINARY_SHARE = 0.8;

  /** A wait of this many delays is one of the longest. */
  private static final int LONG_WAIT = 2;

  private static final double FEWEST_SAVED = 20;

  /** How soon to look again while the delay is unknown. */
  private static final long RECHECK_NANOS = MILLISECONDS.toNanos(100);

  private final double budget;
  private final long fixedNanos;
  private final Percentile percentile;
  private double saved = FEWEST_SAVED;

  /** A {@code fixedNanos} of 0 lets the delay follow the latencies. */
  public Hedger(double budget, long fixedNanos) {
    this.budget = budget;
    this.fixedNanos = fixedNanos;
    this.percentile = new Percentile(ORDINARY_SHARE * budget);
  }

  /** How long a request waits before it is hedged, or 0 if that is not known yet. Any thread. */
  public long delayNanos() {
    return fixedNanos > 0 ? fixedNanos : percentile.nanos();
  }

  /**
   * How much longer a request that has waited this long should wait before asking for a hedge. One
   * that was refused asks again each time its wait has doubled. Any thread.
   */
  public long nanosUntilDue(long waited) {
    long delay = delayNanos();
    if (delay == 0) {
      return Math.max(RECHECK_NANOS, waited);
    }
    if (waited < delay) {
      return delay - waited;
    }
    return waited < LONG_WAIT * delay ? LONG_WAIT * delay - waited : waited;
  }

  /** A request that could have been hedged has ended, and earns its share of a hedge. */
  public void earn(FleetLoad fleet) {
    saved += saved < mostSaved(fleet) ? budget : 0;
  }

  public void addLatency(double log) {
    percentile.add(log);
  }

  /** Whether a request may be hedged now, given whether its member has stopped answering. */
  public boolean allows(long waited, boolean stalled, FleetLoad fleet) {
    long delay = delayNanos();
    if (delay == 0 || waited < delay || saved < 1) {
      return false;
    }
    if (waited < LONG_WAIT * delay) {
      return saved > mostSaved(fleet) / 2 && !fleet.isBusy();
    }
    // The hedge of a stalled request adds no load: it replaces work that is not being done.
    return stalled ? !fleet.isOverloaded() : !fleet.isBusy();
  }

  public void spend() {
    saved--;
  }

  /**
   * The savings grow with the traffic, since so does the number of requests that a pause catches.
   */
  private static double mostSaved(FleetLoad fleet) {
    return Math.max(FEWEST_SAVED, fleet.unanswered());
  }
}
