package io.evenkeel.core.health.internal;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The circuit breaker of one member. It counts failures, ejects the member and admits its trial
 * request. Guarded by the pool's lock.
 *
 * <p>Each lease carries a token from {@link #admit()}. Ejecting or restoring the member starts a
 * new generation and invalidates earlier tokens, so that late results from one outage neither
 * prolong it nor end it.
 */
public final class Breaker {
  private static final int TRIAL = 1;

  /**
   * The breaker's state.
   *
   * <pre>
   * SERVING   → EJECTED    too many failures
   * EJECTED   → TRIAL_DUE  the ejection time has passed
   * TRIAL_DUE → ON_TRIAL   a lease is granted
   * ON_TRIAL  → TRIAL_DUE  the trial request is cancelled
   * ON_TRIAL  → EJECTED    the trial request fails
   * EJECTED, TRIAL_DUE, ON_TRIAL → SERVING  a request succeeds, or restore() is called
   * any       → REMOVED    the member leaves the pool; REMOVED is final
   * </pre>
   */
  private enum Phase {
    SERVING,
    EJECTED,
    TRIAL_DUE,
    ON_TRIAL,
    REMOVED
  }

  private final Breakers group;
  private final Runnable onChange;

  private Phase phase = Phase.SERVING;
  private String reason = "";
  private LazyTimers.@Nullable Timer expiry;

  /** The generation is always even, which leaves a token's lowest bit free for {@link #TRIAL}. */
  private int generation;

  // Consecutive failures are counted in two parts, because the start of a response resets only the
  // first. An upstream that always breaks off its responses is then still ejected.
  private long failuresBeforeResponse;
  private long failuresAfterResponse;

  private @Nullable SlidingWindow window;
  private long lastEjectionNanos;
  private long restoredAt;

  Breaker(Breakers group, Runnable onChange) {
    this.group = group;
    this.onChange = onChange;
  }

  public boolean isEjected() {
    return phase != Phase.SERVING && phase != Phase.REMOVED;
  }

  public boolean isTrialDue() {
    return phase == Phase.TRIAL_DUE;
  }

  /** Why the member was last ejected or restored. */
  public String reason() {
    return reason;
  }

  /** Returns the token for a new lease. If a trial is due, this lease becomes the trial request. */
  public int admit() {
    if (phase != Phase.TRIAL_DUE) {
      return generation;
    }
    enter(Phase.ON_TRIAL);
    return generation | TRIAL;
  }

  public void responded(int token) {
    if (isCurrent(token)) {
      failuresBeforeResponse = 0;
      restore(token == generation ? "served a request while ejected" : "passed its trial request");
    }
  }

  public void completed(int token, Outcome outcome, boolean responded) {
    if (!isCurrent(token)) {
      return;
    }
    boolean trial = token != generation;
    if (phase == Phase.SERVING && outcome != Outcome.CANCELLED && group.settings.isEnabled()) {
      window = window == null ? new SlidingWindow() : window;
      if (group.isOutlierAfter(outcome.isFault(), window) && group.mayEjectFor(Outcome.ERROR)) {
        eject(
            "failed "
                + window.faults
                + " of "
                + window.requests
                + " requests, far more than its peers");
        return;
      }
    }
    if (outcome == Outcome.SUCCESS || (outcome == Outcome.ERROR && phase == Phase.SERVING)) {
      failuresAfterResponse = 0;
      if (!responded) {
        responded(token);
      }
    } else if (trial && outcome == Outcome.CANCELLED) {
      enter(Phase.TRIAL_DUE);
    } else if (trial) {
      eject("its trial request ended in " + outcome);
    } else if (outcome.isFault() && phase == Phase.SERVING && group.settings.isEnabled()) {
      count(outcome, responded);
    }
  }

  /** Ends an ejection, if there is one. */
  public void restore(String why) {
    if (isEjected()) {
      group.ejected--;
      restoredAt = group.timers.now();
      beginGeneration(Phase.SERVING, why);
    }
  }

  void markRemoved() {
    if (isEjected()) {
      group.ejected--;
    }
    beginGeneration(Phase.REMOVED, "");
  }

  private void count(Outcome fault, boolean responded) {
    if (responded) {
      failuresAfterResponse++;
    } else {
      failuresBeforeResponse++;
    }
    long failures = failuresBeforeResponse + failuresAfterResponse;
    if (failures >= group.settings.consecutiveFailures() && group.mayEjectFor(fault)) {
      eject("failed " + failures + " times in a row (last outcome: " + fault + ")");
    }
  }

  private void eject(String why) {
    long longest = group.settings.maxDuration().toNanos();
    if (!isEjected()) {
      group.ejected++;
      if (group.timers.now() - restoredAt >= longest) {
        lastEjectionNanos = 0;
      }
    }
    long first = group.settings.duration().toNanos();
    lastEjectionNanos = Math.min(longest, Math.max(first, 2 * lastEjectionNanos));
    beginGeneration(
        Phase.EJECTED, why + "; out for " + Text.of(Duration.ofNanos(lastEjectionNanos)));
    expiry = group.timers.after(lastEjectionNanos, () -> enter(Phase.TRIAL_DUE));
  }

  private void beginGeneration(Phase next, String why) {
    if (expiry != null) {
      expiry.cancel();
      expiry = null;
    }
    generation += 2;
    window = null;
    failuresBeforeResponse = 0;
    failuresAfterResponse = 0;
    reason = why;
    enter(next);
  }

  private void enter(Phase next) {
    phase = next;
    if (next != Phase.REMOVED) {
      onChange.run();
    }
  }

  private boolean isCurrent(int token) {
    return (token & ~TRIAL) == generation;
  }
}
