package io.evenkeel.core.health.internal;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One member's passive health: counts failures, ejects, and admits the trial request. Guarded by
 * the pool's lock.
 *
 * <p>Each lease carries a ticket from {@link #admit()}. Ejecting and restoring void all earlier
 * tickets, so that stragglers from one outage neither prolong it nor end it.
 */
public final class Breaker {
  private static final int TRIAL = 1;

  private enum Phase {
    SERVING,
    EJECTED,
    TRIAL_DUE,
    ON_TRIAL,
    RETIRED
  }

  private final Breakers pool;
  private final Runnable onChange;

  private Phase phase = Phase.SERVING;
  private String reason = "";
  private Alarms.@Nullable Alarm expiry;

  /** Even, which leaves a ticket's lowest bit for {@link #TRIAL}. */
  private int era;

  // A response that begins ends a run of failures to respond, but not a run of responses cut short.
  private long failuresBeforeResponse;
  private long failuresAfterResponse;

  private @Nullable Window window;
  private long lastEjectionNanos;
  private long restoredAt;

  Breaker(Breakers pool, Runnable onChange) {
    this.pool = pool;
    this.onChange = onChange;
  }

  public boolean isEjected() {
    return phase != Phase.SERVING && phase != Phase.RETIRED;
  }

  public boolean isTrialDue() {
    return phase == Phase.TRIAL_DUE;
  }

  /** Why it was last ejected or restored. */
  public String reason() {
    return reason;
  }

  /** Notes a new lease, and returns its ticket. */
  public int admit() {
    if (phase != Phase.TRIAL_DUE) {
      return era;
    }
    enter(Phase.ON_TRIAL);
    return era | TRIAL;
  }

  public void responded(int ticket) {
    if (isCurrent(ticket)) {
      failuresBeforeResponse = 0;
      restore(ticket == era ? "served a request while ejected" : "passed its trial request");
    }
  }

  public void completed(int ticket, Outcome outcome, boolean responded) {
    if (!isCurrent(ticket)) {
      return;
    }
    boolean trial = ticket != era;
    if (phase == Phase.SERVING && outcome != Outcome.CANCELLED && pool.settings.isEnabled()) {
      window = window == null ? new Window() : window;
      if (pool.isOutlierAfter(outcome.isFault(), window) && pool.mayEjectFor(Outcome.ERROR)) {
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
        responded(ticket);
      }
    } else if (trial && outcome == Outcome.CANCELLED) {
      enter(Phase.TRIAL_DUE);
    } else if (trial) {
      eject("its trial request ended in " + outcome);
    } else if (outcome.isFault() && phase == Phase.SERVING && pool.settings.isEnabled()) {
      count(outcome, responded);
    }
  }

  /** Ends an ejection, if there is one. */
  public void restore(String why) {
    if (isEjected()) {
      pool.ejected--;
      restoredAt = pool.alarms.now();
      beginEra(Phase.SERVING, why);
    }
  }

  void retire() {
    if (isEjected()) {
      pool.ejected--;
    }
    beginEra(Phase.RETIRED, "");
  }

  private void count(Outcome fault, boolean responded) {
    if (responded) {
      failuresAfterResponse++;
    } else {
      failuresBeforeResponse++;
    }
    long failures = failuresBeforeResponse + failuresAfterResponse;
    if (failures >= pool.settings.consecutiveFailures() && pool.mayEjectFor(fault)) {
      eject("failed " + failures + " times in a row (last outcome: " + fault + ")");
    }
  }

  private void eject(String why) {
    long longest = pool.settings.maxDuration().toNanos();
    if (!isEjected()) {
      pool.ejected++;
      if (pool.alarms.now() - restoredAt >= longest) {
        lastEjectionNanos = 0;
      }
    }
    long first = pool.settings.duration().toNanos();
    lastEjectionNanos = Math.min(longest, Math.max(first, 2 * lastEjectionNanos));
    beginEra(Phase.EJECTED, why + "; out for " + Text.of(Duration.ofNanos(lastEjectionNanos)));
    expiry = pool.alarms.after(lastEjectionNanos, () -> enter(Phase.TRIAL_DUE));
  }

  private void beginEra(Phase next, String why) {
    if (expiry != null) {
      expiry.cancel();
      expiry = null;
    }
    era += 2;
    window = null;
    failuresBeforeResponse = 0;
    failuresAfterResponse = 0;
    reason = why;
    enter(next);
  }

  private void enter(Phase next) {
    phase = next;
    if (next != Phase.RETIRED) {
      onChange.run();
    }
  }

  private boolean isCurrent(int ticket) {
    return (ticket & ~TRIAL) == era;
  }
}
