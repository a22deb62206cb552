package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.internal.Breakers;
import io.evenkeel.core.health.internal.LazyTimers;
import io.evenkeel.core.load.internal.Norm;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the pool's members and their states, and queues an event for each change. Guarded by the
 * pool's lock.
 */
final class Membership {
  private record Replacement(
      List<Member> previous, List<PoolMember> next, List<Upstream> upstreamsBefore) {}

  final List<PoolListener> listeners;

  /** Hears of each drain that has leases to wait for, outside the lock. */
  BiConsumer<Upstream, CompletableFuture<Void>> onDrain = (upstream, drain) -> {};

  private final String pool;
  final Norm norm = new Norm();
  private final Selector selector;
  private final Dispatcher dispatcher;
  private final Breakers breakers;
  private final Probing probing;
  private final SlowStart slowStart;
  private final LongSupplier clock;

  /**
   * The members, and removed members that still have open leases, so that an upstream that is added
   * again keeps its load.
   */
  private final Map<Upstream, PoolMember> known = new LinkedHashMap<>();

  Membership(
      UpstreamPool.Builder settings,
      Selector selector,
      LazyTimers timers,
      Probing probing,
      Dispatcher dispatcher) {
    this.pool = settings.name;
    this.listeners = new CopyOnWriteArrayList<>(settings.listeners);
    this.selector = selector;
    this.breakers = new Breakers(settings.ejection, timers);
    this.slowStart = new SlowStart(settings.slowStart, timers, selector);
    this.clock = settings.clock;
    this.probing = probing;
    this.dispatcher = dispatcher;
  }

  static List<Upstream> distinct(Collection<Upstream> upstreams) {
    List<Upstream> copy = List.copyOf(upstreams);
    Set<Upstream> seen = new HashSet<>(2 * copy.size());
    for (Upstream upstream : copy) {
      if (!seen.add(upstream)) {
        throw new IllegalArgumentException(
            upstream + " is listed twice; list it once, with a weight");
      }
    }
    return copy;
  }

  /**
   * Replaces the members and the settings together, so that new members start under the new
   * settings. If the strategy throws, nothing has changed.
   */
  void reconfigure(List<Upstream> upstreams, UpstreamPool.Builder settings) {
    Replacement replacement = install(upstreams, settings.balancer);
    breakers.configure(settings.ejection);
    slowStart.configure(settings.slowStart);
    probing.configure(settings);
    admitAndRemove(replacement);

    List<PoolMember> members = replacement.next;
    probing.applyTo(members);
    selector.limit(settings.maxInFlight);
    for (PoolMember member : members) {
      if (!settings.ejection.isEnabled()) {
        requireNonNull(member.breaker).restore("ejection was turned off");
      }
      reevaluate(member, "probes were turned off");
    }
  }

  /**
   * Replaces the members. The picker stays if only their order differs. If the strategy throws,
   * nothing has changed.
   */
  void replace(List<Upstream> upstreams, Balancer strategy) {
    List<Member> same = unchangedMembers(upstreams);
    if (same != null) {
      selector.reorder(same);
    } else {
      admitAndRemove(install(upstreams, strategy));
    }
  }

  /** Returns the members in the order of these upstreams, or null if anything else differs. */
  private @Nullable List<Member> unchangedMembers(List<Upstream> upstreams) {
    if (upstreams.size() != selector.members().size()) {
      return null;
    }
    List<Member> members = new ArrayList<>(upstreams.size());
    for (Upstream upstream : upstreams) {
      PoolMember member = known.get(upstream);
      if (member == null
          || !selector.has(member)
          || member.upstream.weight() != upstream.weight()
          || !member.upstream.labels().equals(upstream.labels())) {
        return null;
      }
      members.add(member);
    }
    return members;
  }

  /** Gives the strategy its new members. This is the only step of a change that can fail. */
  private Replacement install(List<Upstream> upstreams, Balancer strategy) {
    List<PoolMember> next = new ArrayList<>(upstreams.size());
    List<Upstream> before = new ArrayList<>(upstreams.size());
    for (Upstream upstream : upstreams) {
      PoolMember member = known.get(upstream);
      member = member == null ? new PoolMember(upstream, norm, clock) : member;
      next.add(member);
      before.add(member.upstream);
      member.upstream = upstream;
      if (upstream.weight() == 0) {
        selector.move(member, Tier.NEVER); // a usable member must have a weight
      }
    }
    List<Member> previous = selector.members();
    try {
      selector.replaceMembers(next, strategy);
    } catch (Throwable failure) {
      for (int index = 0; index < next.size(); index++) {
        PoolMember member = next.get(index);
        member.upstream = before.get(index);
        selector.move(member, member.dueTier(probing.failsOpen()));
      }
      throw failure;
    }
    return new Replacement(previous, next, before);
  }

  private void admitAndRemove(Replacement change) {
    for (int index = 0; index < change.next.size(); index++) {
      admit(
          change.next.get(index),
          change.upstreamsBefore.get(index).weight(),
          change.previous.isEmpty());
    }
    for (Member member : change.previous) {
      if (!selector.has((PoolMember) member)) {
        remove((PoolMember) member);
      }
    }
  }

  private void admit(PoolMember member, int previousWeight, boolean initialMember) {
    if (member.breaker == null) {
      known.put(member.upstream, member);
      member.breaker = breakers.add(() -> breakerChanged(member));
      member.drained = false;
      member.initialMember = initialMember;
      endDrain(member, false);
      probing.start(member);
      applyState(member, "added");
    } else if (member.upstream.weight() != previousWeight) {
      applyState(
          member, "weight changed from " + previousWeight + " to " + member.upstream.weight());
    }
  }

  private void remove(PoolMember member) {
    breakers.remove(requireNonNull(member.breaker));
    member.breaker = null;
    probing.stop(member);
    applyState(member, "removed");
    if (member.inFlight > 0) {
      beginDrain(member);
    }
    leaseEnded(member);
  }

  CompletionStage<Void> drain(Upstream upstream) {
    PoolMember member = known.get(upstream);
    if (member == null) {
      return CompletableFuture.completedStage(null);
    }
    markDrained(member, false);
    CompletionStage<Void> drain = copyOf(beginDrain(member));
    leaseEnded(member);
    return drain;
  }

  void drainKeepingSessions(Upstream upstream) {
    PoolMember member = known.get(upstream);
    if (member != null && member.breaker != null) {
      endDrain(member, false);
      markDrained(member, true);
    }
  }

  private void markDrained(PoolMember member, boolean keepsSessions) {
    String cause =
        keepsSessions ? "drained by the host, but for its sessions" : "drained by the host";
    member.drained = true;
    member.keepsSessions = keepsSessions;
    reevaluate(member, cause);
    member.reason = member.state == MemberState.DRAINING ? cause : member.reason;
  }

  private CompletableFuture<Void> beginDrain(PoolMember member) {
    if (member.pendingDrain != null) {
      return member.pendingDrain;
    }
    CompletableFuture<Void> drain = new CompletableFuture<>();
    member.pendingDrain = drain;
    if (member.inFlight > 0) {
      dispatcher.addCallback(() -> onDrain.accept(member.upstream, drain));
    }
    return drain;
  }

  /**
   * Copies a future so that the caller cannot complete the original. Unlike {@link
   * CompletableFuture#copy()}, the copy is cancelled when the original is.
   */
  private static CompletionStage<Void> copyOf(CompletableFuture<Void> drain) {
    CompletableFuture<Void> copy = new CompletableFuture<>();
    drain.handle((done, cancelled) -> cancelled == null ? copy.complete(null) : copy.cancel(false));
    return copy;
  }

  /** Returns an object that identifies the upstream's current drain, or null if there is none. */
  @Nullable CompletableFuture<Void> pendingDrain(Upstream upstream) {
    PoolMember member = known.get(upstream);
    return member == null ? null : member.pendingDrain;
  }

  @SuppressWarnings("ReferenceEquality") // a later drain must not match
  void drainOverdue(Upstream upstream, Object token) {
    PoolMember member = known.get(upstream);
    if (member != null && token == member.pendingDrain) {
      notifyListeners(new PoolEvent(pool, member, member.state, "its time to drain is up", true));
    }
  }

  void restore(Upstream upstream) {
    PoolMember member = known.get(upstream);
    if (member != null && member.state == MemberState.DRAINING) {
      member.drained = false;
      endDrain(member, false);
      reevaluate(member, "restored by the host");
    }
  }

  /** Counts the open leases, including those on removed members. */
  int openLeases() {
    return known.values().stream().mapToInt(PoolMember::inFlight).sum();
  }

  void leaseEnded(PoolMember member) {
    if (member.inFlight == 0) {
      endDrain(member, true);
      if (member.breaker == null) {
        known.remove(member.upstream);
      }
    }
  }

  void probed(PoolMember member, boolean healthy, String reason) {
    boolean recovered = healthy && member.probed == MemberState.UNHEALTHY;
    if (recovered) {
      // Probes saw the member fail and recover. That is newer evidence than its ejection, so end
      // the ejection.
      requireNonNull(member.breaker).restore(reason);
    } else if (healthy) {
      requireNonNull(member.breaker).probePassed();
    }
    probing.record(member, healthy, reason);
    reevaluate(member, reason);
  }

  private void breakerChanged(PoolMember member) {
    String reason = requireNonNull(member.breaker).reason();
    if (member.state == MemberState.EJECTED && !reason.equals(member.reason)) {
      applyState(member, reason);
    } else {
      reevaluate(member, reason);
    }
  }

  /** Recomputes the member's state and tier, and notifies listeners only if the state changes. */
  private void reevaluate(PoolMember member, String cause) {
    if (member.dueState() != member.state) {
      applyState(member, cause);
    } else {
      selector.move(member, member.dueTier(probing.failsOpen()));
    }
  }

  private void applyState(PoolMember member, String cause) {
    MemberState previous = member.state;
    MemberState state = member.dueState();
    // For an ejected or unhealthy member, report why it is out of rotation and not the latest
    // change.
    if (state == MemberState.EJECTED) {
      member.reason = requireNonNull(member.breaker).reason();
    } else if (state == MemberState.UNHEALTHY) {
      member.reason = member.probeReason;
    } else if (state != previous) {
      member.reason = cause;
    }
    member.state = state;
    if (state == MemberState.AVAILABLE
        && (previous == MemberState.UNHEALTHY || previous == MemberState.EJECTED)) {
      member.latency = 0; // latency from the outage would keep traffic away
      member.record.forget();
    }
    if (state != previous) {
      slowStart.stateChanged(member);
    }
    selector.move(member, member.dueTier(probing.failsOpen()));
    notifyListeners(
        new PoolEvent(pool, member, previous, state == previous ? cause : member.reason, false));
  }

  private void notifyListeners(PoolEvent event) {
    for (PoolListener listener : listeners) {
      dispatcher.addCallback(() -> listener.onChange(event));
    }
  }

  private void endDrain(PoolMember member, boolean finished) {
    CompletableFuture<Void> drain = member.pendingDrain;
    if (drain != null) {
      member.pendingDrain = null;
      dispatcher.addCallback(finished ? () -> drain.complete(null) : () -> drain.cancel(false));
    }
  }
}
