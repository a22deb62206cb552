package io.evenkeel.core.metrics;

import io.evenkeel.core.metrics.internal.Meters;
import io.evenkeel.core.metrics.internal.UpstreamMeters;
import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.pool.internal.LeaseStats;
import io.evenkeel.core.pool.internal.PoolStats;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The meters of one pool in one registry. */
final class PoolBinding implements PoolListener, PoolStats.Reader {
  private static final List<MemberState> STATES =
      List.of(
          MemberState.AVAILABLE,
          MemberState.UNCHECKED,
          MemberState.UNHEALTHY,
          MemberState.EJECTED,
          MemberState.DRAINING,
          MemberState.DISABLED);
  private static final String IN_FLIGHT = "Leases that are open";
  private static final String EJECTIONS = "Ejections for failing real traffic";

  private final UpstreamPool pool;
  private final MeterRegistry registry;
  private final @Nullable UpstreamMeters upstreams;
  private final AtomicLong ejections = new AtomicLong();
  private final Map<Member, AtomicLong> ejectionsByMember =
      Collections.synchronizedMap(new WeakHashMap<>());
  private volatile @Nullable Meters totals;

  PoolBinding(UpstreamPool pool, MeterRegistry registry, boolean perUpstream) {
    this.pool = pool;
    this.registry = registry;
    this.upstreams =
        perUpstream
            ? new UpstreamMeters(pool, registry, PoolMetrics.class, this::defineUpstream)
            : null;
  }

  void start() {
    pool.addListener(this);
    if (totals == null) { // an application's own pool may have no statistics to read
      bindTotals(this::defineStates);
    }
    if (upstreams != null) {
      upstreams.start();
    }
  }

  @Override
  public void read(PoolStats stats, IntSupplier openLeases, IntSupplier queueDepth) {
    bindTotals(
        meters -> {
          defineStates(meters);
          defineLeases(stats.leases, meters);
          meters.gauge("in.flight", IN_FLIGHT, openLeases::getAsInt);
          defineQueue(stats, queueDepth, meters);
          defineLoad(meters);
        });
  }

  private void bindTotals(Consumer<Meters> definition) {
    totals =
        Meters.bind(registry, PoolMetrics.class, "pool", Tags.of("pool", pool.name()), definition);
  }

  private void defineStates(Meters meters) {
    meters.counter("ejections", EJECTIONS, ejections::get);
    for (MemberState state : STATES) {
      meters.gauge(
          "upstreams",
          "Upstreams by state",
          () -> pool.members().stream().filter(member -> member.state() == state).count(),
          "state",
          state.toString());
    }
  }

  private static void defineQueue(PoolStats stats, IntSupplier depth, Meters meters) {
    meters.gauge("queue.depth", "Requests that wait for a lease", depth::getAsInt);
    meters.timer(
        "queue.wait",
        "Time spent in the queue, however it ended",
        stats.waits::count,
        stats.waits::micros);
    String help = "Requests for a lease that got none";
    meters.counter("refusals", help, stats.refusedAsBusy::get, "reason", "busy");
    meters.counter("refusals", help, stats.refusedAsUnavailable::get, "reason", "unavailable");
  }

  private void defineLoad(Meters meters) {
    meters.gauge(
        "limit",
        "The adaptive limit on unanswered requests, or 0 while there is none",
        () -> pool.explainLoad().limit().orElse(0));
    meters.counter(
        "hedges.sent", "Second attempts at slow requests", () -> pool.explainLoad().hedgesSent());
    meters.counter(
        "hedges.won", "Hedges that answered first", () -> pool.explainLoad().hedgesWon());
  }

  private void defineUpstream(Member member, Meters meters) {
    meters.gauge("in.flight", IN_FLIGHT, member::inFlight);
    meters.gauge(
        "available",
        "1 while it is in rotation, else 0",
        () -> member.state() == MemberState.AVAILABLE ? 1 : 0);
    meters.counter("ejections", EJECTIONS, ejectionsOf(member)::get);
    meters.gauge("slowness", "Latency relative to its peers', at least 1", member::slowness);
    if (member instanceof LeaseStats.Source source) {
      defineLeases(source.stats(), meters);
    }
  }

  private static void defineLeases(LeaseStats stats, Meters meters) {
    for (Outcome outcome : LeaseStats.OUTCOMES) {
      meters.counter(
          "requests",
          "Leases that have ended",
          () -> stats.count(outcome),
          "outcome",
          outcome.toString());
    }
    meters.timer(
        "latency",
        "From a lease to the start of a good answer",
        stats.latency::count,
        stats.latency::micros);
    meters.timer(
        "duration", "From a lease to its end", stats.duration::count, stats.duration::micros);
  }

  @Override
  public void onChange(PoolEvent event) {
    if (event.state() == MemberState.EJECTED && event.previousState() != MemberState.EJECTED) {
      ejections.incrementAndGet();
      ejectionsOf(event.member()).incrementAndGet();
    }
  }

  private AtomicLong ejectionsOf(Member member) {
    return ejectionsByMember.computeIfAbsent(member, unused -> new AtomicLong());
  }

  void stop() {
    pool.removeListener(this);
    Meters bound = totals;
    if (bound != null) {
      bound.remove();
    }
    if (upstreams != null) {
      upstreams.stop();
    }
  }
}
