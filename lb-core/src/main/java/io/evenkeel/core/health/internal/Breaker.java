package io.evenkeel.core.health.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The circuit breaker of one member. It ejects the member and admits its trial requests. Guarded by
 * the pool's lock.
 *
 * <p>Failures to connect eject by themselves, since no request can cause them. Every other fault
 * goes to the member's {@link Suspicion}.
 *
 * <p>Each {@link Admission} carries a token from {@link #admit()}. Ejecting or restoring the member
 * starts a new generation and invalidates earlier tokens, so that late results from one outage
 * neither prolong it nor end it.
 */
public final class Breaker {

  private static final int TRIAL = 1;

  /**
   * The breaker's state.
   *
   * <pre>
   * SERVING   → EJECTED    the member is unreachable, or worse than its peers
   * EJECTED   → TRIAL_DUE  the ejection time has passed
   * TRIAL_DUE → ON_TRIAL   a lease is granted
   * ON_TRIAL  → TRIAL_DUE  the trial request is cancelled, or stays open for long
   * TRIAL_DUE, ON_TRIAL → EJECTED           a trial request fails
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

  /** What the member was ejected for, which decides how it returns. */
  private enum Trouble {
    /** A connect shows that it is back, as does a probe. */
    UNREACHABLE,
    /** It served nothing, so one good response shows that it is back. */
    OUTAGE,
    /**
     * It serves some requests, or only for a while. A trial shows little, so it stays out longer.
     */
    UNRELIABLE
  }

  private final Breakers pool;
  private static final Map<Outcome, String> WORDS =
      Map.of(
          Outcome.FAILURE,
          "a refused or broken connection",
          Outcome.TIMEOUT,
          "a timeout",
          Outcome.ERROR,
          "an error response",
          Outcome.UNAVAILABLE,
          "the answer that it is unavailable",
          Outcome.CANCELLED,
          "its client giving up");

  private final Runnable onChange;
  private final Streak failures = new Streak();
  private Phase phase = Phase.SERVING;
  private Trouble trouble = Trouble.UNREACHABLE;
  private String reason = "";
  private LazyTimers.@Nullable Timer nextTrial;

  /** The generation is always even, which leaves a token's lowest bit free for {@link #TRIAL}. */
  private int generation;

  /** Null until the member has a result in this generation, and while it is ejected. */
  private @Nullable Suspicion suspicion;

  private long answeredAt;
  private long lastEjectionNanos;
  private long restoredAt;
  private long trialAt;

  Breaker(Breakers pool, Runnable onChange) {
    this.pool = pool;
    this.onChange = onChange;
    this.answeredAt = pool.timers.now();
  }

  public boolean isEjected() {
    return phase != Phase.SERVING && phase != Phase.REMOVED;
  }

  public Duration timeToTrial() {
    return Duration.ofNanos(phase == Phase.EJECTED ? Math.max(0, trialAt - pool.timers.now()) : 0);
  }

  public boolean isTrialDue() {
    return phase == Phase.TRIAL_DUE;
  }

  /** Whether the member is serving, and did not fail its last request. */
  public boolean isSound() {
    return phase == Phase.SERVING && (suspicion == null || !suspicion.hasStreak());
  }

  /** Why the member was last ejected or restored. */
  public String reason() {
    return reason;
  }

  // Comparing the member with its peers.

  /** The comparison that requests for this member should join, if there is one. */
  public @Nullable Comparison comparison(long now) {
    return suspicion == null || !pool.settings.isEnabled() ? null : suspicion.comparison(now);
  }

  /**
   * Whether the comparison may move a request that belongs here: that of a sticky session, of a
   * lone hash key, or one whose only other choice is a backup. It moves no more than it needs.
   */
  public boolean mayMoveAnyRequest(Comparison comparison) {
    return requireNonNull(suspicion).servesNobody()
        && comparison.control.open < Comparison.CONTROLS;
  }

  /** Whether the comparison may move requests that have a hash key. */
  public boolean mayMoveKeys() {
    return requireNonNull(suspicion).spansKeys();
  }

  /** Whether any member of the pool {@linkplain #isSound() is sound}. */
  public boolean hasSoundPeer() {
    return pool.hasSoundMember();
  }

  // Results.

  /** Returns the token for a new lease. If a trial is due, this lease becomes the trial request. */
  int admit() {
    if (phase != Phase.TRIAL_DUE) {
      return generation;
    }
    // The trial may be a long poll or an idle relay, which must not keep the member out.
    scheduleTrial(longestEjection().toNanos());
    enter(Phase.ON_TRIAL);
    return generation | TRIAL;
  }

  void relayStarted(Admission request) {
    if (isCurrent(request)) {
      failures.responseBegan();
      if (trouble == Trouble.UNREACHABLE) {
        restoreBy(request);
      }
    }
  }

  void responded(Admission request, long now) {
    answeredAt = now;
    pool.answerTime.add(now - request.grantedAt);
    if (request.group != null && request.group.settlesAtResponse()) {
      request.group.settle(false);
      request.group = null;
    }
    if (isCurrent(request)) {
      failures.responseBegan();
      if (suspicion != null) {
        suspicion.responseBegan(now);
      }
      restoreBy(request);
    }
  }

  void completed(Admission request, Outcome outcome, long now) {
    if (outcome == Outcome.SUCCESS && !request.hasResponded()) {
      responded(request, now);
    } else if (outcome == Outcome.ERROR || outcome == Outcome.UNAVAILABLE) {
      answeredAt = now;
    }
    boolean abandoned = outcome == Outcome.CANCELLED && pool.answerTime.isOverdue(request, now);
    if (outcome == Outcome.CANCELLED && !abandoned) {
      withdrawn(request);
      return;
    }
    boolean fault = outcome != Outcome.SUCCESS;
    if (request.group != null) {
      request.group.settle(fault);
    }
    pool.results++;
    pool.faults += fault ? 1 : 0;
    if (abandoned && answeredAt - request.grantedAt > 0) {
      repeatIfTrial(request); // the member answered others meanwhile, so this request was slow
    } else if (isCurrent(request) && isTrial(request) && fault) {
      failTrial(request, outcome);
    } else if (isCurrent(request) && phase == Phase.SERVING && pool.settings.isEnabled()) {
      count(request, outcome, now);
    }
  }

  /** The request has ended without showing anything about the member. */
  void withdrawn(Admission request) {
    if (request.group != null) {
      request.group.drop();
    }
    repeatIfTrial(request);
  }

  private void count(Admission request, Outcome outcome, long now) {
    suspicion = suspicion == null ? new Suspicion(pool, now) : suspicion;
    if (outcome == Outcome.SUCCESS) {
      failures.responseEnded();
      suspicion.succeeded(now);
      return;
    }
    if (outcome == Outcome.FAILURE && !request.connected) {
      failures.add(request.hasResponded());
    } else if (request.connected || outcome == Outcome.ERROR || outcome == Outcome.UNAVAILABLE) {
      failures.reset();
    }
    Suspicion.Finding finding = suspicion.failed(request, outcome, now);
    if (failures.length() >= pool.settings.consecutiveFailures()) {
      eject(
          request.hasResponded() ? Trouble.OUTAGE : Trouble.UNREACHABLE,
          "failed " + failures.length() + " times in a row, the last with " + inWords(outcome));
    } else if (finding != null) {
      eject(
          finding.outage() && !isRelapse(now) ? Trouble.OUTAGE : Trouble.UNRELIABLE,
          finding.reason());
    }
  }

  /** An overloaded member recovers while it is out, passes its trial, and soon fails again. */
  private boolean isRelapse(long now) {
    return trouble != Trouble.UNREACHABLE && now - restoredAt < pool.settings.duration().toNanos();
  }

  private void repeatIfTrial(Admission request) {
    if (isCurrent(request) && isTrial(request) && phase == Phase.ON_TRIAL) {
      enter(Phase.TRIAL_DUE);
    }
  }

  private void failTrial(Admission request, Outcome outcome) {
    boolean unreachable = outcome == Outcome.FAILURE && !request.connected;
    eject(
        unreachable
            ? Trouble.UNREACHABLE
            : trouble == Trouble.UNREACHABLE ? Trouble.OUTAGE : trouble,
        "its trial request ended with " + inWords(outcome));
  }

  static String inWords(Outcome outcome) {
    return WORDS.getOrDefault(outcome, "the outcome " + outcome);
  }

  // Ejecting and restoring.

  /** A probe's path may work while others do not, so it ends only an ejection for connects. */
  public void probePassed() {
    if (trouble == Trouble.UNREACHABLE) {
      restore("passed a probe");
    }
  }

  private void restoreBy(Admission request) {
    restore(isTrial(request) ? "passed its trial request" : "served a request while ejected");
  }

  /** Ends an ejection, if there is one. */
  public void restore(String why) {
    if (isEjected()) {
      pool.ejected--;
      restoredAt = pool.timers.now();
      beginGeneration(Phase.SERVING, why);
    }
  }

  void markRemoved() {
    if (isEjected()) {
      pool.ejected--;
    }
    beginGeneration(Phase.REMOVED, "");
  }

  private void eject(Trouble found, String why) {
    trouble = found;
    long longest = longestEjection().toNanos();
    if (!isEjected()) {
      pool.ejected++;
      if (pool.timers.now() - restoredAt >= longest) {
        lastEjectionNanos = 0;
      }
    }
    long first = firstEjection().toNanos();
    lastEjectionNanos = Math.min(longest, Math.max(first, 2 * lastEjectionNanos));
    beginGeneration(
        Phase.EJECTED, why + "; out for " + Text.of(Duration.ofNanos(lastEjectionNanos)));
    scheduleTrial(lastEjectionNanos);
  }

  private Duration firstEjection() {
    Ejection settings = pool.settings;
    return trouble == Trouble.UNRELIABLE ? settings.duration() : settings.outageDuration();
  }

  private Duration longestEjection() {
    Ejection settings = pool.settings;
    return trouble == Trouble.UNRELIABLE ? settings.maxDuration() : settings.maxOutageDuration();
  }

  private void scheduleTrial(long nanos) {
    cancelTrial();
    trialAt = pool.timers.now() + nanos;
    nextTrial = pool.timers.after(nanos, () -> enter(Phase.TRIAL_DUE));
  }

  private void cancelTrial() {
    if (nextTrial != null) {
      nextTrial.cancel();
      nextTrial = null;
    }
  }

  private void beginGeneration(Phase next, String why) {
    cancelTrial();
    generation += 2;
    if (suspicion != null) {
      suspicion.resetStreak();
      suspicion = null;
    }
    failures.reset();
    reason = why;
    enter(next);
  }

  private void enter(Phase next) {
    phase = next;
    if (next != Phase.REMOVED) {
      onChange.run();
    }
  }

  private boolean isCurrent(Admission request) {
    return (request.token & ~TRIAL) == generation;
  }

  private static boolean isTrial(Admission request) {
    return (request.token & TRIAL) != 0;
  }
}
