package io.evenkeel.core.health.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The evidence that a serving member is worse than its peers. A streak of faults or a high fault
 * rate only starts a {@link Comparison}, and that decides. Guarded by the pool's lock.
 */
final class Suspicion {

  /** How long a member must serve nobody before a request that belongs to it may be moved. */
  private static final long PATIENCE = SECONDS.toNanos(3);

  /** The same, if its requests lately failed on peers too. */
  private static final long PATIENCE_IF_CLEARED = SECONDS.toNanos(10);

  /** The share of their requests that peers may fail during a streak, and still count as well. */
  private static final double USUAL_FAULT_RATE = 0.1;

  /**
   * Why a member is to be ejected.
   *
   * @param outage whether it served nothing, so that one good response will show that it is back
   */
  record Finding(String reason, boolean outage) {}

  private final Breakers pool;
  private final SlidingWindow window = new SlidingWindow();
  private final Streak streak = new Streak();
  private long firstFaultAt;
  private long lastFaultAt;

  // The pool's totals less this member's share, from which follow the peers' results in a streak.
  private long peerResultsBefore;
  private long peerFaultsBefore;

  private @Nullable String lastFaultKey;
  private long keyChanges;
  private @Nullable Comparison comparison;

  /** When a comparison last showed that the member's requests fail on peers too. */
  private long clearedAt;

  /** When a comparison last ended, for that or any other reason. */
  private long dismissedAt;

  Suspicion(Breakers pool, long now) {
    this.pool = pool;
    this.clearedAt = now - pool.settings.window().toNanos();
    this.dismissedAt = clearedAt;
  }

  boolean hasStreak() {
    return streak.length() > 0;
  }

  /** The comparison that is still undecided, if there is one. */
  @Nullable Comparison comparison(long now) {
    if (comparison != null && comparison.showsNoDifference()) {
      clearedAt = now;
      dismiss(now);
      resetStreak();
    }
    return comparison;
  }

  /** Whether the member has failed every request for longer than a client's burst takes. */
  boolean servesNobody() {
    long patience = isRecent(clearedAt) ? PATIENCE_IF_CLEARED : PATIENCE;
    return streak.length() >= 2L * pool.settings.consecutiveFailures()
        && lastFaultAt - firstFaultAt >= patience;
  }

  /** Whether the faults came with several hash keys, and so are not one client's. */
  boolean spansKeys() {
    return keyChanges > 2 && !isRecent(clearedAt);
  }

  private boolean isRecent(long time) {
    return lastFaultAt - time < pool.settings.window().toNanos();
  }

  void responseBegan(long now) {
    boolean had = hasStreak();
    streak.responseBegan();
    recount(had);
    if (comparison != null && comparison.suspect.settlesAtResponse()) {
      dismissUnlessFailing(now);
    }
  }

  void succeeded(long now) {
    pool.record(false, window, now);
    excludeFromPeers(false);
    boolean had = hasStreak();
    streak.responseEnded();
    recount(had);
    dismissUnlessFailing(now);
  }

  /**
   * Takes any outcome but SUCCESS. CANCELLED stands for a request that was abandoned unanswered.
   */
  @Nullable Finding failed(Admission request, Outcome outcome, long now) {
    comparison(now);
    boolean outlier = outcome != Outcome.CANCELLED && pool.record(true, window, now);
    extendStreak(request, now);
    noteKey(request.hashKey, now);
    lastFaultAt = now;
    excludeFromPeers(true);
    if (!pool.mayEjectFor(outcome, streak.length() >= pool.settings.consecutiveFailures())) {
      comparison = null;
      return null;
    }
    if (comparison != null) {
      return judge(comparison, outcome);
    }
    if (outlier || isStreakSuspect(outcome)) {
      comparison = new Comparison(!request.hasResponded());
    }
    return null;
  }

  /** Forgets the streak, which takes the member out of the pool's count of failing members. */
  void resetStreak() {
    boolean had = hasStreak();
    streak.reset();
    recount(had);
  }

  private void extendStreak(Admission request, long now) {
    boolean had = hasStreak();
    if (!had) {
      firstFaultAt = now;
      peerResultsBefore = pool.results - 1;
      peerFaultsBefore = pool.faults - 1;
    }
    streak.add(request.hasResponded());
    recount(had);
  }

  private void noteKey(@Nullable String key, long now) {
    if (now - lastFaultAt >= pool.settings.window().toNanos()) {
      keyChanges = 0;
    }
    if (key != null && !key.equals(lastFaultKey)) {
      lastFaultKey = key;
      keyChanges++;
    }
  }

  private void recount(boolean hadStreak) {
    if (hadStreak != hasStreak()) {
      pool.inStreak += hadStreak ? -1 : 1;
    }
  }

  private void excludeFromPeers(boolean fault) {
    peerResultsBefore++;
    peerFaultsBefore += fault ? 1 : 0;
  }

  private boolean isStreakSuspect(Outcome last) {
    if (last == Outcome.ERROR) {
      // Errors count by rate, but idle peers, such as backups, have no rate to compare with.
      return pool.settings.excessFailureRate() < 1
          && streak.length() >= pool.settings.minVolume()
          && servesNobody();
    }
    return streak.length() >= pool.settings.consecutiveFailures()
        && (pool.hasSoundMember() || servesNobody());
  }

  private void dismissUnlessFailing(long now) {
    if (comparison != null && comparison.suspect.faults == 0) {
      dismiss(now);
    }
  }

  private void dismiss(long now) {
    comparison = null;
    keyChanges = 0;
    dismissedAt = now;
  }

  private @Nullable Finding judge(Comparison results, Outcome last) {
    Comparison.Group own = results.suspect;
    Comparison.Group peers = results.control;
    boolean silent = last == Outcome.TIMEOUT || last == Outcome.CANCELLED;
    int controls = silent ? Comparison.CONTROLS_FOR_SILENCE : Comparison.CONTROLS;
    // So few controls are enough only where nothing else hints at bad requests.
    if (streak.length() >= (long) pool.settings.consecutiveFailures() + controls
        && results.peersServedAll(controls)
        && werePeersWell()
        && !isRecent(dismissedAt)) {
      return new Finding(
          "failed %s times in a row, the last with %s, while its peers served"
              .formatted(streak.length(), Breaker.inWords(last)),
          true);
    }
    boolean outage = own.faults == own.results;
    if (results.isSuspectWorseBy(outage ? 0 : pool.settings.excessFailureRate())) {
      return new Finding(
          "failed %s of %s requests while its peers failed %s of %s like them"
              .formatted(own.faults, own.results, peers.faults, peers.results),
          outage);
    }
    return null;
  }

  private boolean werePeersWell() {
    return pool.faults - peerFaultsBefore <= USUAL_FAULT_RATE * (pool.results - peerResultsBefore);
  }
}
