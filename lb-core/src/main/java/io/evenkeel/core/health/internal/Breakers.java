package io.evenkeel.core.health.internal;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.upstream.Outcome;

/** What the breakers of one pool share. Guarded by the pool's lock. */
public final class Breakers {
  /**
   * Standard errors that a difference in rates must exceed, since it is tested on every failure.
   */
  private static final double STANDARD_ERRORS = 3;

  Ejection settings;
  private final SlidingWindow wholePool = new SlidingWindow();
  final LazyTimers timers;
  int members;
  int ejected;

  public Breakers(Ejection settings, LazyTimers timers) {
    this.settings = settings;
    this.timers = timers;
  }

  public void configure(Ejection settings) {
    this.settings = settings;
  }

  /** A breaker for a member that joins. It runs {@code onChange} after each change of phase. */
  public Breaker add(Runnable onChange) {
    members++;
    return new Breaker(this, onChange);
  }

  /** Forgets a member that leaves. Its open leases then count for nothing. */
  public void remove(Breaker breaker) {
    members--;
    breaker.markRemoved();
  }

  /** Counts a result, and says whether the member now fails far more often than its peers. */
  boolean isOutlierAfter(boolean fault, SlidingWindow own) {
    long now = timers.now();
    long span = settings.window().toNanos();
    own.add(fault, now, span);
    wholePool.add(fault, now, span);
    long others = wholePool.requests - own.requests;
    if (!fault || own.requests < settings.minVolume() || others <= 0) {
      return false;
    }
    double excess =
        (double) own.faults / own.requests - (double) (wholePool.faults - own.faults) / others;
    double common = (double) wholePool.faults / wholePool.requests;
    double standardError = Math.sqrt(common * (1 - common) * (1.0 / own.requests + 1.0 / others));
    return excess > settings.excessFailureRate() + STANDARD_ERRORS * standardError;
  }

  /** A fault that a request can provoke anywhere must not empty the pool. */
  boolean mayEjectFor(Outcome fault) {
    return fault == Outcome.FAILURE || 2 * (ejected + 1) <= members;
  }
}
