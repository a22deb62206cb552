package io.evenkeel.core.testing.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** One run of a scenario: its pools, its servers, and the arrivals that drive them. */
final class Run {
  private static final long DRAIN_STEP_NANOS = SECONDS.toNanos(1);

  /** A pool, and the servers that it has sent requests to. */
  private record Client(UpstreamPool pool, BitSet touched) {}

  private final Scenario scenario;
  private final Events events = new Events();
  private final Map<Upstream, RunningServer> servers = new LinkedHashMap<>();
  private final List<Client> clients = new ArrayList<>();

  /**
   * Traffic has its own random generator, so that every strategy gets the same requests at the same
   * times.
   */
  private final RandomGenerator traffic;

  private long ejections;

  Run(Scenario scenario, long seed, IntFunction<Balancer> balancers) {
    this.scenario = scenario;
    SplittableRandom random = new SplittableRandom(seed);
    traffic = random.split();
    for (Server server : scenario.servers) {
      servers.put(
          server.upstream, new RunningServer(servers.size(), server, events, random.split()));
    }
    for (int index = 0; index < scenario.balancers; index++) {
      clients.add(new Client(newPool(balancers.apply(index), random.split()), new BitSet()));
    }
  }

  private UpstreamPool newPool(Balancer balancer, RandomGenerator random) {
    UpstreamPool.Builder pool = UpstreamPool.builder(scenario.name());
    if (scenario.probeInterval != null) {
      HealthChecker checker = probe -> completedFuture(server(probe.upstream()).probe());
      pool.healthCheck(HealthCheck.builder().interval(scenario.probeInterval).build(checker));
    }
    scenario.poolSettings.accept(pool);
    return pool.upstreams(servers.keySet())
        .balancer(balancer)
        .clock(events::now)
        .scheduler(events.time)
        .random(random)
        .listener(this::countEjection)
        .build();
  }

  private void countEjection(PoolEvent event) {
    if (event.state() == MemberState.EJECTED && event.previousState() != MemberState.EJECTED) {
      ejections++;
    }
  }

  SimulationResult toEnd() {
    RequestStats warmUp = new RequestStats(servers.size());
    RequestStats measured = new RequestStats(servers.size());
    long end = scenario.warmUpNanos + scenario.durationNanos;
    for (double due = nextGap(0); due < (double) end; due += nextGap(due)) {
      events.advanceTo((long) due);
      arrive(events.now() < scenario.warmUpNanos ? warmUp : measured);
    }
    // Wait for the open requests: they are the slowest, so leaving them out would understate tail
    // latency.
    while (measured.hasOpenRequests()) {
      events.advanceTo(events.now() + DRAIN_STEP_NANOS);
    }
    long connections = clients.stream().mapToLong(client -> client.touched.cardinality()).sum();
    return new SimulationResult(
        scenario.servers, measured, (double) connections / clients.size(), ejections);
  }

  private double nextGap(double now) {
    return Draws.exponential(traffic) * 1e9 / scenario.rates.floorEntry((long) now).getValue();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the guard keeps any failure
  private void arrive(RequestStats stats) {
    Client client = clients.get(traffic.nextInt(clients.size()));
    LeaseRequest request = scenario.requests.apply(traffic);
    Call.Demand demand =
        new Call.Demand(
            scenario.costOf(request),
            scenario.badRequests.test(request),
            scenario.quietStreams.apply(request));
    long arrivedAt = events.now();
    stats.requests++;
    client
        .pool
        .acquire(request, events.time)
        .whenComplete(
            (lease, refusal) ->
                events.guard(
                    () -> {
                      if (lease != null) {
                        new Call(events, arrivedAt, demand, stats, it -> serverFor(client, it))
                            .start(lease, scenario);
                      } else if (refusal instanceof NoUpstreamException none) {
                        stats.shed += none.isOverload() ? 1 : 0;
                        long waited = events.now() - arrivedAt;
                        stats.ended(waited > 0 ? Outcome.TIMEOUT : Outcome.FAILURE, waited);
                      } else {
                        throw new IllegalStateException(
                            "the strategy failed a waiting request", refusal);
                      }
                    }));
  }

  private RunningServer serverFor(Client client, Lease lease) {
    RunningServer server = server(lease.upstream());
    client.touched.set(server.index);
    return server;
  }

  private RunningServer server(Upstream upstream) {
    return requireNonNull(servers.get(upstream));
  }
}
