package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.health.internal.Breaker;
import io.evenkeel.core.health.internal.ProbeLoop;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that a pool knows about one upstream. Written only under the pool's lock. */
final class PoolMember implements Member {
  private static final Logger LOG = LoggerFactory.getLogger(PoolMember.class);
  static final Runnable[] UNWATCHED = {};

  // What any thread may read.
  volatile Upstream upstream;
  volatile int inFlight;
  volatile boolean usable;
  volatile MemberState state = MemberState.ABSENT;
  volatile String reason = "";

  // The facts from which its state follows.
  /** Null while it is not in the pool. */
  @Nullable Breaker breaker;

  /** Available, unchecked or unhealthy, by its probes alone. */
  MemberState probed = MemberState.AVAILABLE;

  String probeReason = "";
  boolean drained;

  @Nullable ProbeLoop probes;
  @Nullable CompletableFuture<Void> idle;

  // Owned by Selector.
  Tier tier = Tier.NEVER;
  boolean full;
  @Nullable Roster roster;
  Runnable[] watchers = UNWATCHED;

  PoolMember(Upstream upstream) {
    this.upstream = upstream;
  }

  /** The state that the facts now call for. */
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
      } catch (RuntimeException failure) {
        // The pool is midway through a change, and its counts must stay right.
        LOG.warn("A strategy failed while watching {}", upstream, failure);
      }
    }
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
    return upstream.weight();
  }

  @Override
  public boolean isUsable() {
    return usable;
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
