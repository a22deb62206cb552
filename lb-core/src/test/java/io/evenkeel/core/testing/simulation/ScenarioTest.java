package io.evenkeel.core.testing.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScenarioTest {
  private static final Balancer IN_TURN = Balancer.roundRobin();
  private static final Upstream A = Upstream.of("a:80");
  private static final Upstream B = Upstream.of("b:80");

  /** Makes a server with so many workers that no request waits. */
  private static Server server(Upstream upstream) {
    return Server.of(upstream, 1000, ServiceTime.fixed(ofMillis(10)));
  }

  private static Scenario.Builder with(Server... servers) {
    Scenario.Builder scenario =
        Scenario.builder("test").warmUp(Duration.ZERO).duration(ofSeconds(10));
    Stream.of(servers).forEach(scenario::server);
    return scenario;
  }

  private static List<Object> figures(SimulationResult result) {
    return List.of(
        result.toString(), result.meanWait(), result.imbalance(), result.requestsByUpstream());
  }

  static List<Scenario> standard() {
    return Scenarios.standard();
  }

  @ParameterizedTest
  @MethodSource("standard")
  @Tag("slow")
  void aRunRepeatsExactly(Scenario scenario) {
    assertThat(figures(scenario.run(Balancer.peakEwma())))
        .isEqualTo(figures(scenario.run(Balancer.peakEwma())));
  }

  @Test
  void theSeedDecidesTheTrafficAndTheStrategyDoesNot() {
    Scenario scenario = with(server(A), server(B)).build();
    long requests = scenario.run(7, index -> IN_TURN).requests();
    assertThat(scenario.run(7, index -> Balancer.random()).requests()).isEqualTo(requests);
    assertThat(scenario.run(8, index -> IN_TURN).requests()).isNotEqualTo(requests);
  }

  @Test
  void aFastFailureIsAnErrorAndNoLatency() {
    SimulationResult result =
        with(server(A), server(B).withFailures(1))
            .pool(pool -> pool.ejection(Ejection.off()))
            .build()
            .run(IN_TURN);
    assertThat(result.errors()).isPositive().isEqualTo(result.requestsByUpstream().get(B));
    assertThat(result.latency(0)).isEqualTo(ofMillis(10));
    assertThat(result.imbalance()).isEqualTo(2);
  }

  @Test
  void aTimeoutIsAnErrorAndALatency() {
    Server frozen = server(A).withPause(Duration.ZERO, ofSeconds(20));
    SimulationResult result = with(frozen).timeout(ofSeconds(1)).build().run(IN_TURN);
    assertThat(result.errors()).isEqualTo(result.requests());
    assertThat(result.latency(0.5)).isEqualTo(ofSeconds(1));
  }

  @Test
  void aRequestIsFollowedPastTheEndOfTheArrivals() {
    Server frozen = server(A).withPause(ofSeconds(9), ofSeconds(60));
    assertThat(with(frozen).build().run(IN_TURN).latency(1)).isEqualTo(ofMillis(60_010));
  }

  @Test
  void aSlowdownStretchesWorkUnlessItFallsInTheWarmUp() {
    Scenario.Builder scenario = with(server(A).withSlowdown(ofSeconds(1), ofSeconds(1), 0.25));
    assertThat(scenario.build().run(IN_TURN).latency(1)).isEqualTo(ofMillis(40));
    assertThat(scenario.warmUp(ofSeconds(2)).build().run(IN_TURN).latency(1))
        .isEqualTo(ofMillis(10));
  }

  @Test
  void probesFindAnOutageAndItsEnd() {
    Scenario.Builder scenario =
        with(server(A), server(B).withOutage(ofSeconds(1), ofSeconds(4)))
            .pool(pool -> pool.ejection(Ejection.off()));
    assertThat(scenario.build().run(IN_TURN).errors()).isBetween(170L, 230L);
    SimulationResult probed = scenario.probeInterval(ofMillis(100)).build().run(IN_TURN);
    assertThat(probed.errors()).isBetween(1L, 30L);
    assertThat(probed.requestsByUpstream().get(B)).isBetween(250L, 350L);
  }

  @Test
  void aRequestThatFindsNoUpstreamIsAnError() {
    SimulationResult result = with(server(A.withWeight(0))).build().run(IN_TURN);
    assertThat(result.errors()).isPositive().isEqualTo(result.requests());
    assertThat(result.latency(0.5)).isZero();
  }

  @Test
  void costsStretchWorkAndReachTheStrategyInReports() {
    Key<Integer> cost = Key.named("cost");
    Key<Double> meanCost = Key.named("mean cost");
    Set<Double> seen = new TreeSet<>();
    Balancer reading =
        roster ->
            pick -> {
              roster
                  .members()
                  .get(0)
                  .report(meanCost)
                  .ifPresent(report -> seen.add(report.value()));
              return roster.members().get(0);
            };
    SimulationResult result =
        with(server(A).withReport(meanCost, load -> load.cost() / Math.max(1, load.requests())))
            .requests(random -> LeaseRequest.any().withAttribute(cost, 3))
            .cost(cost)
            .build()
            .run(reading);
    assertThat(result.latency(0.5)).isEqualTo(ofMillis(30));
    assertThat(seen).containsExactly(0.0, 3.0);
  }

  @Test
  void subsetsBoundTheConnections() {
    Scenario fleet = Scenarios.largeFleet(8, 40);
    assertThat(fleet.run(IN_TURN).connectionsPerBalancer()).isEqualTo(40);
    SimulationResult subsets = fleet.run(1, index -> Balancer.subset(index, 5, IN_TURN));
    assertThat(subsets.connectionsPerBalancer()).isEqualTo(5);
    assertThat(subsets.requestsByUpstream()).doesNotContainValue(0L);
  }

  @Test
  void whatAUsersCodeThrowsEndsTheRun() {
    RuntimeException bug = new IllegalStateException("a bug");
    Balancer broken =
        roster ->
            pick -> {
              throw bug;
            };
    assertThatThrownBy(() -> with(server(A)).build().run(broken)).isSameAs(bug);
    Server badReport =
        server(A)
            .withReport(
                Key.named("load"),
                load -> {
                  throw bug;
                });
    assertThatThrownBy(() -> with(badReport).build().run(IN_TURN)).isSameAs(bug);
  }

  @Test
  void invalidSettingsAreRefused() {
    assertThatIllegalStateException().isThrownBy(() -> with().build());
    assertThatIllegalArgumentException().isThrownBy(() -> with(server(A), server(A)));
    assertThatIllegalArgumentException().isThrownBy(() -> with().requestsPerSecond(Double.NaN));
    Server paused = server(A).withPause(ofSeconds(1), ofSeconds(2));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> paused.withOutage(ofSeconds(2), ofSeconds(2)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> with(Server.of(A, 1, random -> -1)).build().run(IN_TURN));
  }

  @Test
  void aWaitInThePoolsQueueThatRunsOutIsALatencyButARefusalIsNot() {
    Server frozen = server(A).withPause(Duration.ZERO, ofSeconds(20));
    SimulationResult result =
        with(frozen)
            .pool(pool -> pool.maxInFlight(1).queueSize(1).queueTimeout(ofSeconds(1)))
            .build()
            .run(IN_TURN);
    assertThat(result.errors()).isEqualTo(result.requests() - 1);
    assertThat(result.latency(0)).isEqualTo(ofSeconds(1));
    assertThat(result.latency(0.5)).isEqualTo(ofSeconds(1));
  }

  @Test
  void aServerReportsWhatWaitsAsWellAsWhatItWorksOn() {
    List<Integer> loads = new ArrayList<>();
    Server backedUp =
        Server.of(A, 1, ServiceTime.fixed(ofMillis(10)))
            .withPause(Duration.ZERO, ofSeconds(1))
            .withReport(Key.named("load"), load -> loads.add(load.requests()));
    int requests = (int) with(backedUp).duration(ofSeconds(1)).build().run(IN_TURN).requests();
    assertThat(loads).hasSize(requests).startsWith(requests - 1, requests - 2).endsWith(0);
  }

  @Test
  void aCostMayBeZeroButNotNegative() {
    Key<Integer> cost = Key.named("cost");
    Scenario.Builder scenario = with(server(A)).cost(cost);
    assertThat(
            scenario
                .requests(random -> LeaseRequest.any().withAttribute(cost, 0))
                .build()
                .run(IN_TURN)
                .latency(1))
        .isZero();
    Scenario negative =
        scenario.requests(random -> LeaseRequest.any().withAttribute(cost, -1)).build();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> negative.run(IN_TURN))
        .withMessageContaining("a request's cost");
  }

  @Test
  void ratesAndDeviationsHaveLimits() {
    assertThat(with(server(A)).requestsPerSecond(1e9).build().name()).isEqualTo("test");
    assertThatIllegalArgumentException().isThrownBy(() -> with().requestsPerSecond(0));
    assertThatIllegalArgumentException().isThrownBy(() -> with().requestsPerSecond(1.1e9));

    SplittableRandom random = new SplittableRandom(1);
    assertThat(ServiceTime.logNormal(ofMillis(1), 0).nextNanos(random)).isEqualTo(1_000_000);
    assertThat(ServiceTime.logNormal(ofMillis(1), 5).nextNanos(random)).isNotNegative();
    assertThatIllegalArgumentException().isThrownBy(() -> ServiceTime.logNormal(ofMillis(1), 5.1));
  }
}
