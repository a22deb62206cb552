package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.health.internal.Breaker;
import io.evenkeel.core.health.internal.LazyTimers;
import io.evenkeel.core.health.internal.ProbeLoop;
import io.evenkeel.core.load.internal.Norm;
import io.evenkeel.core.load.internal.TrackRecord;
import io.evenkeel.core.pool.internal.LeaseStats;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Report;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.core.upstream.internal.Reports;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that a pool knows about one upstream. Written only under the pool's lock. */
final class PoolMember implements Member, LeaseStats.Source {
  private static final Logger LOG = LoggerFactory.getLogger(PoolMember.class);
  static final Runnable[] NO_WATCHERS = {};

  private final LongSupplier clock;
  final TrackRecord record;

  // Any thread may read these fields.
  volatile Upstream upstream;
  volatile int inFlight;
  volatile Availability availability = Availability.OUT_OF_SERVICE;
  volatile MemberState state = MemberState.ABSENT;
  volatile String reason = "";
  volatile double ramp = 1;
  volatile double latency;
  volatile long measuredAt;
  volatile @Nullable Reports reports;

  /** The member's statistics. They are null until a meter asks for them. */
  volatile @Nullable LeaseStats stats;

  // dueState() derives the member's state from these fields.
  /** The member's circuit breaker. It is null while the member is not in the pool. */
  @Nullable Breaker breaker;

  /** The state that probes alone give the member: available, unchecked or unhealthy. */
  MemberState probed = MemberState.AVAILABLE;

  String probeReason = "";
  boolean drained;

  /** Whether a drained member still takes the requests that stick to it. */
  boolean keepsSessions;

  /**
   * The moving average of its responses alone, without the strategies' penalties. It is 0 before
   * the first.
   */
  double responseNanos;

  long completed;
  long faults;

  // SlowStart owns these two fields. An initial member joined an empty pool, and skips slow start.
  boolean initialMember;
  LazyTimers.@Nullable Timer rampStep;

  @Nullable ProbeLoop probes;
  @Nullable CompletableFuture<Void> pendingDrain;

  // Selector owns these fields.
  Tier tier = Tier.NEVER;
  @Nullable Roster roster;
  Runnable[] watchers = NO_WATCHERS;

  PoolMember(Upstream upstream, Norm norm, LongSupplier clock) {
    this.record = new TrackRecord(norm);
    this.clock = clock;
    this.upstream = upstream;
  }

  /** Derives the state that the member should now have. {@link Membership} applies it. */
  MemberState dueState() {
    if (breaker == null) {
      return MemberState.ABSENT;
    }
    if (drained) {
      return MemberState.DRAINING;
    }
    if (upstream.weight() == 0) {
      return MemberState.DISABLED;
    }
    return probed != MemberState.UNHEALTHY && breaker.isEjected() ? MemberState.EJECTED : probed;
  }

  boolean servesOnlySessions() {
    return keepsSessions
        && state == MemberState.DRAINING
        && probed != MemberState.UNHEALTHY
        && !requireNonNull(breaker).isEjected();
  }

  Tier dueTier(boolean failOpen) {
    if (state == MemberState.AVAILABLE) {
      return Tier.TRUSTED;
    }
    if (state == MemberState.EJECTED) {
      return requireNonNull(breaker).isTrialDue() ? Tier.TRUSTED : Tier.EJECTED;
    }
    if (state == MemberState.UNCHECKED) {
      return Tier.UNCHECKED;
    }
    return state == MemberState.UNHEALTHY && failOpen ? Tier.FAILING_OPEN : Tier.NEVER;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // the pool's lock admits one writer
  void addLoad(int leases) {
    inFlight += leases;
  }

  void notifyWatchers() {
    for (Runnable watcher : watchers) {
      try {
        watcher.run();
      } catch (Throwable failure) {
        // Do not rethrow: the pool is midway through a change, and its counts must stay right.
        LOG.warn("A strategy failed while watching {}", upstream, failure);
      }
    }
  }

  @Override
  public synchronized LeaseStats stats() {
    LeaseStats known = Objects.requireNonNullElseGet(stats, LeaseStats::new);
    stats = known;
    return known;
  }

  @Override
  public Upstream upstream() {
    return upstream;
  }

  @Override
  public int inFlight() {
    return inFlight;
  }

  @Override
  public double effectiveWeight() {
    return upstream.weight() * ramp;
  }

  @Override
  public long latencyNanos() {
    return (long) latency;
  }

  @Override
  public long latencyAgeNanos() {
    return latency == 0 ? 0 : clock.getAsLong() - measuredAt;
  }

  @Override
  public double slowness() {
    return record.slowness(clock);
  }

  @Override
  public double overdue() {
    return record.overdue(clock);
  }

  @Override
  public double excessFailureRate() {
    return record.excessFailureRate(clock);
  }

  <T> void putReport(Key<T> key, T value) {
    Reports known = Objects.requireNonNullElseGet(reports, Reports::new);
    known.put(key, value, clock.getAsLong());
    reports = known;
  }

  @Override
  public <T> Optional<Report<T>> report(Key<T> key) {
    Reports known = reports;
    return known == null ? Optional.empty() : known.get(key, clock.getAsLong());
  }

  @Override
  public boolean isUsable() {
    return availability == Availability.USABLE;
  }

  @Override
  public MemberState state() {
    return state;
  }

  @Override
  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return upstream.toString();
  }
}
