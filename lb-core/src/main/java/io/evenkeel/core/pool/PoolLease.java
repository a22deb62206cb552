package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.evenkeel.core.health.internal.Admission;
import io.evenkeel.core.load.internal.Hedger;
import io.evenkeel.core.load.internal.Norm;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A lease, whose state is guarded by the pool's lock. Its methods run for every request, so they
 * take the lock directly: passing the pool a lambda would allocate. They read the clock and take
 * the logarithm of the latency first, since every event loop waits for that lock.
 */
final class PoolLease extends Admission implements Lease {
  /** The leases of one request that has been hedged. */
  private static final class Race {
    final PoolLease original;

    /** The request, avoiding every member that has been asked. */
    LeaseRequest elsewhere;

    long lastHedgedAt;
    boolean decided;

    Race(PoolLease original) {
      this.original = original;
      this.elsewhere = original.request.avoiding(original.upstream());
    }
  }

  private final LockedPool pool;
  private final PoolMember member;
  private final LeaseRequest request;
  private final @Nullable Hedger hedger;
  private final int openAtGrant;
  private volatile @Nullable Race race;

  /** Whether the caller asked when to hedge. Only such requests earn hedges and set the delay. */
  private volatile boolean hedgeable;

  PoolLease(LockedPool pool, PoolMember member, LeaseRequest request, long now) {
    super(requireNonNull(member.breaker), request.key, now);
    this.pool = pool;
    this.member = member;
    this.request = request;
    // A request that got the member that it asked for has a session there.
    this.hedger = member.upstream.equals(request.preferred) ? null : pool.hedgers.of(request);
    this.openAtGrant = pool.fleet.asked();
    member.record.asked(now);
  }

  @Override
  public Member member() {
    return member;
  }

  @Override
  public void connected() {
    onConnected();
  }

  @Override
  public void relayStarted() {
    long reading = pool.now();
    double log = Norm.logOf(reading - grantedAt);
    synchronized (pool.lock) {
      if (progress != Progress.GRANTED) {
        return;
      }
      measure(Outcome.SUCCESS, log, pool.advanceTo(reading));
      onRelayStarted();
      pool.serveWaiters();
    }
    pool.dispatch();
  }

  @Override
  public void responded() {
    long reading = pool.now();
    double log = Norm.logOf(reading - grantedAt);
    synchronized (pool.lock) {
      if (progress == Progress.RESPONDED || progress == Progress.COMPLETED) {
        return;
      }
      long now = pool.advanceTo(reading);
      measure(Outcome.SUCCESS, log, now);
      onResponded(now);
      pool.serveWaiters();
    }
    pool.dispatch();
  }

  @Override
  public void complete(Outcome outcome) {
    requireNonNull(outcome);
    long reading = pool.now();
    // The progress only moves on, so a stale view of it costs at most a needless logarithm.
    double log = progress == Progress.GRANTED ? Norm.logOf(reading - grantedAt) : 0;
    synchronized (pool.lock) {
      if (progress == Progress.COMPLETED) {
        return;
      }
      long now = pool.advanceTo(reading);
      measure(outcome, log, now);
      if (outcome == Outcome.CANCELLED && progress == Progress.GRANTED && isRaceDecided()) {
        onWithdrawn();
      } else {
        onCompleted(outcome, now);
      }
      if (outcome != Outcome.CANCELLED) {
        member.record.ended(outcome.isFault(), now);
      }
      pool.release(member, outcome, now - grantedAt);
    }
    pool.dispatch();
  }

  @Override
  public <T> void report(Key<T> key, T value) {
    synchronized (pool.lock) {
      member.putReport(key, value);
    }
  }

  // Hedging.

  @Override
  public long nanosUntilHedge() {
    if (hedger == null) {
      return -1;
    }
    if (!hedgeable) {
      hedgeable = true;
      if (race == null) {
        long delay = hedger.delayNanos();
        return delay == 0 ? hedger.nanosUntilDue(0) : Math.max(0, delay - pool.now() + grantedAt);
      }
    }
    synchronized (pool.lock) {
      return progress == Progress.GRANTED ? hedger.nanosUntilDue(waited()) : -1;
    }
  }

  @Override
  public Optional<Lease> tryHedge() {
    try {
      synchronized (pool.lock) {
        return Optional.ofNullable(hedge());
      }
    } finally {
      pool.dispatch();
    }
  }

  private @Nullable Lease hedge() {
    if (hedger == null
        || progress != Progress.GRANTED
        || isRaceDecided()
        || !hedger.allows(waited(), member.overdue() > 1, pool.fleet)) {
      return null;
    }
    Race shared = requireNonNullElseGet(race, () -> new Race(this));
    PoolLease other = pool.leaseForHedge(shared.elsewhere);
    if (other != null) {
      hedger.spend();
      pool.hedgers.sent++;
      shared.elsewhere = shared.elsewhere.avoiding(other.upstream());
      shared.lastHedgedAt = other.grantedAt;
      race = shared;
      other.race = shared;
    }
    return other;
  }

  /** How long the request's newest attempt has waited. */
  private long waited() {
    Race shared = race;
    return pool.now() - (shared == null ? grantedAt : shared.lastHedgedAt);
  }

  private boolean isRaceDecided() {
    Race shared = race;
    return shared != null && shared.decided;
  }

  private boolean isHedge() {
    Race shared = race;
    return shared != null && shared.original != this;
  }

  // Measuring.

  /** Only the first step after the grant tells the latency, whose logarithm is given. */
  private void measure(Outcome outcome, double log, long now) {
    if (progress != Progress.GRANTED) {
      return;
    }
    long nanos = now - grantedAt;
    if (outcome == Outcome.SUCCESS) {
      answered(nanos, log, now);
    } else if (outcome == Outcome.CANCELLED || outcome == Outcome.TIMEOUT) {
      abandoned(outcome, nanos, now);
    } else {
      pool.latencies.failed(member, nanos, now);
      member.record.refused(now);
      pool.fleet.ended(now);
    }
    if (hedgeable && hedger != null && !isHedge()) {
      hedger.earn(pool.fleet);
      // A wait that was cut short still belongs above the percentile if it had passed it.
      if (outcome == Outcome.SUCCESS || (hedger.delayNanos() > 0 && nanos >= hedger.delayNanos())) {
        hedger.addLatency(log);
      }
    }
  }

  private void answered(long nanos, double log, long now) {
    pool.latencies.responded(member, nanos, now);
    pool.stats.responded(member, nanos);
    member.record.answered(log, now);
    pool.fleet.answered(openAtGrant, nanos, log, now);
    Race shared = race;
    if (shared != null && !shared.decided) {
      shared.decided = true;
      pool.hedgers.won += isHedge() ? 1 : 0;
    }
  }

  private void abandoned(Outcome outcome, long nanos, long now) {
    if (outcome == Outcome.TIMEOUT) {
      pool.latencies.failed(member, nanos, now);
    } else {
      pool.latencies.cancelled(member, nanos, now);
    }
    member.record.abandoned(nanos, now);
    if (isRaceDecided()) {
      pool.fleet.ended(now);
    } else {
      pool.fleet.abandoned(nanos, now);
    }
  }

  @Override
  public String toString() {
    return "lease on " + member;
  }
}
