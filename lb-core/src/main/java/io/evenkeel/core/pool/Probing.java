package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.health.internal.ProbeLoop;
import io.evenkeel.core.upstream.MemberState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Keeps one probe loop running for each member, and completes the pool's ready stage. */
final class Probing {
  /** Applies a health change to the pool. Called with no lock held; it runs no callback. */
  @FunctionalInterface
  interface HealthListener {
    void accept(PoolMember member, ProbeLoop source, ProbeResult result, String reason);
  }

  /**
   * What {@link UpstreamPool#ready()} still waits for.
   *
   * <pre>
   * AWAITING_PROBES    → AWAITING_DISCOVERY  a new discovery is configured
   * AWAITING_DISCOVERY → AWAITING_PROBES     the discovery reports a set, fails or is removed
   * AWAITING_PROBES    → READY               no member is unchecked; READY is final
   * </pre>
   */
  private enum Readiness {
    AWAITING_DISCOVERY,
    AWAITING_PROBES,
    READY
  }

  final CompletableFuture<Void> ready = new CompletableFuture<>();

  private final RandomGenerator random;
  private final Dispatcher dispatcher;
  private final HealthListener healthListener;

  // The pool's lock guards these fields and all methods.
  private @Nullable HealthCheck check;
  private @Nullable ScheduledExecutorService scheduler;
  private int unchecked;
  private Readiness readiness = Readiness.AWAITING_PROBES;

  Probing(
      UpstreamPool.Builder settings,
      RandomGenerator random,
      Dispatcher dispatcher,
      HealthListener healthListener) {
    this.check = settings.healthCheck;
    this.scheduler = settings.scheduler;
    this.random = random;
    this.dispatcher = dispatcher;
    this.healthListener = healthListener;
  }

  boolean failsOpen() {
    return check != null && check.failOpen();
  }

  void configure(UpstreamPool.Builder settings) {
    check = settings.healthCheck;
    scheduler = settings.scheduler;
  }

  /**
   * Applies the current health check to the members. They keep their health, unless probing was
   * turned off.
   */
  void applyTo(List<PoolMember> members) {
    for (PoolMember member : members) {
      if (check == null) {
        stop(member);
      } else if (member.probes != null) {
        reconfigureLoop(member, member.probes, check);
      } else {
        start(member);
        setProbed(member, MemberState.AVAILABLE);
      }
    }
  }

  private void reconfigureLoop(PoolMember member, ProbeLoop running, HealthCheck settings) {
    if (running.runsOn(requireNonNull(scheduler))) {
      running.configure(settings);
      return;
    }
    // Move the loop to the new scheduler, because the application may now shut the old one down.
    dispatcher.addCallback(running::stop);
    ProbeLoop moved = newLoop(member, settings);
    if (member.probed != MemberState.UNCHECKED) {
      moved.assume(member.probed == MemberState.AVAILABLE);
    }
    dispatcher.addSubmission(moved::start);
  }

  void start(PoolMember member) {
    if (check != null) {
      setProbed(member, MemberState.UNCHECKED);
      dispatcher.addSubmission(newLoop(member, check)::start);
    }
  }

  private ProbeLoop newLoop(PoolMember member, HealthCheck settings) {
    member.probes =
        new ProbeLoop(
            settings,
            member::upstream,
            requireNonNull(scheduler),
            random.nextLong(),
            (source, result, reason) -> healthListener.accept(member, source, result, reason),
            dispatcher::dispatch);
    return member.probes;
  }

  void stop(PoolMember member) {
    if (member.probes != null) {
      dispatcher.addCallback(member.probes::stop);
      member.probes = null;
      setProbed(member, MemberState.AVAILABLE);
    }
  }

  void record(PoolMember member, boolean healthy, String reason) {
    member.probeReason = reason;
    setProbed(member, healthy ? MemberState.AVAILABLE : MemberState.UNHEALTHY);
  }

  /** Sets whether readiness waits for a discovery's first result. A pool that is ready stays so. */
  void awaitDiscovery(boolean awaited) {
    if (readiness != Readiness.READY) {
      readiness = awaited ? Readiness.AWAITING_DISCOVERY : Readiness.AWAITING_PROBES;
    }
  }

  /**
   * Call this at the end of a change, so that the pool does not become ready between two of its
   * steps.
   */
  void completeReadyIfDue() {
    if (unchecked == 0 && readiness == Readiness.AWAITING_PROBES) {
      readiness = Readiness.READY;
      dispatcher.addCallback(() -> ready.complete(null));
    }
  }

  private void setProbed(PoolMember member, MemberState probed) {
    unchecked -= member.probed == MemberState.UNCHECKED ? 1 : 0;
    unchecked += probed == MemberState.UNCHECKED ? 1 : 0;
    member.probed = probed;
  }
}
