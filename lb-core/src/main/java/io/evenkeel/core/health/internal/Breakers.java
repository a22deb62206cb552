package io.evenkeel.core.health.internal;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.upstream.Outcome;

/**
 * The settings and counts that the circuit breakers of one pool share. Guarded by the pool's lock.
 */
public final class Breakers {
  /**
   * How many standard errors a difference in failure rates must exceed. The margin is wide because
   * the test is repeated on every failure.
   */
  private static final double STANDARD_ERRORS = 3;

  Ejection settings;
  private final SlidingWindow wholePool = new SlidingWindow();
  final LazyTimers timers;
  int members;
  int ejected;

  /** How many serving members have a streak of faults. */
  int inStreak;

  // The totals of all members since the start. An abandoned request counts as a fault.
  long results;
  long faults;

  final AnswerTime answerTime = new AnswerTime();

  public Breakers(Ejection settings, LazyTimers timers) {
    this.settings = settings;
    this.timers = timers;
  }

  public void configure(Ejection settings) {
    this.settings = settings;
  }

  /**
   * Makes the breaker for a new member. The breaker runs {@code onChange} after each change of
   * phase.
   */
  public Breaker add(Runnable onChange) {
    members++;
    return new Breaker(this, onChange);
  }

  /** Removes a member's breaker. The outcomes of that member's open leases are then ignored. */
  public void remove(Breaker breaker) {
    members--;
    breaker.markRemoved();
  }

  /** Whether some member neither is ejected nor failed its last request. */
  public boolean hasSoundMember() {
    return ejected + inStreak < members;
  }

  /** Counts a result, and returns whether the member now fails far more often than its peers. */
  boolean record(boolean fault, SlidingWindow own, long now) {
    long span = settings.window().toNanos();
    own.add(fault, now, span);
    wholePool.add(fault, now, span);
    long others = wholePool.requests - own.requests;
    if (!fault || own.requests < settings.minVolume() || others <= 0) {
      return false;
    }
    double excess =
        (double) own.faults / own.requests - (double) (wholePool.faults - own.faults) / others;
    double standardError = SlidingWindow.standardError(wholePool.faults, own.requests, others);
    return excess > settings.excessFailureRate() + STANDARD_ERRORS * standardError;
  }

  /**
   * Whether this fault may eject one more member. An error status may be a member's way to shed
   * load, and a member without a streak still serves some, so those eject at most half of the pool.
   */
  boolean mayEjectFor(Outcome fault, boolean inFullStreak) {
    boolean answersNobody = inFullStreak && fault != Outcome.UNAVAILABLE && fault != Outcome.ERROR;
    return answersNobody ? members > 1 : 2 * (ejected + 1) <= members;
  }
}
