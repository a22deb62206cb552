package io.evenkeel.core.testing.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The adaptive strategy, hedging and the adaptive limit, beside the default settings. */
class BadDayTest {
  private static SimulationResult withFeatures(Scenario scenario) {
    return scenario
        .withPool(pool -> pool.hedging(Hedging.builder().build()).adaptiveLimit(true))
        .run(Balancer.adaptive());
  }

  private static SimulationResult byDefault(Scenario scenario) {
    return scenario.run(Balancer.leastConnections());
  }

  private static Scenario named(String name) {
    return Stream.concat(Scenarios.stress().stream(), Scenarios.standard().stream())
        .filter(it -> it.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static double ratio(SimulationResult ours, SimulationResult usual, double quantile) {
    return (double) ours.latency(quantile).toNanos() / (double) usual.latency(quantile).toNanos();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "equal upstreams",
        "mixed capacity",
        "quiet streams",
        "busy, varying times",
        "nearly full",
        "all become slower",
        "all pause at once",
        "some requests are costly",
        "50 balancers, 50 upstreams"
      })
  void doNoHarmWhereTheyCannotHelp(String name) {
    SimulationResult ours = withFeatures(named(name));
    SimulationResult usual = byDefault(named(name));
    assertThat(ours.shed()).isZero();
    assertThat(ours.errors()).isLessThanOrEqualTo(usual.errors() + ours.requests() / 5000);
    assertThat(ours.hedges()).isLessThan(ours.requests() / 20);
    assertThat(ratio(ours, usual, 0.5)).isLessThan(1.15);
    assertThat(ratio(ours, usual, 0.99)).isLessThan(1.15);
    assertThat(ours.imbalance()).isLessThan(usual.imbalance() * 1.2);
  }

  @Test
  void aNearlyFullFleetIsHardlyHedged() {
    SimulationResult result = withFeatures(named("nearly full"));
    assertThat(result.hedges()).isLessThan(result.requests() / 200);
  }

  @ParameterizedTest
  @CsvSource({"collector pauses, 0.5", "slow neighbours, 0.7", "one slow, 0.7"})
  void shortenTheTail(String name, double most) {
    SimulationResult ours = withFeatures(named(name));
    assertThat(ratio(ours, byDefault(named(name)), 0.99)).isLessThan(most);
    assertThat(ours.errors()).isZero();
    assertThat(ours.ejections()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"one hangs", "one failing, no ejection"})
  void hideABrokenMember(String name) {
    assertThat(withFeatures(named(name)).errors()).isLessThan(byDefault(named(name)).errors() / 10);
  }

  @Test
  void anOverloadThatPassesCostsOnlyItsExcess() {
    SimulationResult result = withFeatures(named("overload that passes"));
    assertThat(result.errors()).isBetween(4500L, 5500L); // 1,000 a second too many, for 5 s
  }

  @ParameterizedTest
  @CsvSource({
    // servers, workers, milliseconds, sigma, load, balancers, seconds of calm before
    "10, 4, 80, 0.5, 1.1, 1, 4",
    "10, 4, 80, 0.5, 1.5, 1, 0",
    "10, 4, 80, 0.5, 3, 1, 4",
    "10, 4, 80, 1.2, 1.5, 1, 4",
    "10, 4, 80, 0.7, 2, 2, 4",
    "10, 4, 80, 0.5, 1.5, 10, 4",
    "3, 2, 10, 0.5, 1.5, 1, 4",
    "6, 8, 200, 0.5, 1.5, 1, 4"
  })
  void anOverloadedFleetIsKeptAtItsCapacity(
      int servers, int workers, int millis, double sigma, double load, int balancers, int calm) {
    double capacity = servers * workers * 1000.0 / millis;
    Scenario.Builder scenario =
        fleet(servers, workers, ServiceTime.logNormal(ofMillis(millis), sigma), server -> server)
            .requestsPerSecond(0.6 * capacity)
            .requestsPerSecondFrom(ofSeconds(calm), load * capacity)
            .balancers(balancers);
    SimulationResult result = withFeatures(scenario.build());
    assertThat((double) (result.requests() - result.errors())).isGreaterThan(0.93 * 30 * capacity);
    assertThat(result.latency(0.99)).isLessThan(ofSeconds(1));
  }

  @Test
  void aFleetThatAlsoBecomesSlowerIsStillUsed() {
    Scenario.Builder scenario =
        fleet(
                10,
                4,
                ServiceTime.logNormal(ofMillis(40), 0.5),
                server -> server.withSlowdown(ofSeconds(8), ofSeconds(100), 0.25))
            .requestsPerSecond(600)
            .requestsPerSecondFrom(ofSeconds(4), 1500);
    SimulationResult result = withFeatures(scenario.build());
    assertThat(result.requests() - result.errors()).isGreaterThan(30 * 250 * 3 / 4);
  }

  @Test
  void loadReportsHelpBalancersThatEachSeeLittle() {
    Function<ServerLoad, LoadReport> orca = load -> LoadReport.ofUtilization(load.requests() / 4.0);
    ServiceTime time = ServiceTime.logNormal(ofMillis(80), 0.5);
    List<Duration> medians =
        Stream.<UnaryOperator<Server>>of(it -> it, it -> it.withReport(LoadReport.KEY, orca))
            .map(reports -> fleet(20, 4, time, reports).requestsPerSecond(900).balancers(50))
            .map(scenario -> scenario.build().run(Balancer.adaptive()).latency(0.5))
            .toList();
    assertThat(medians.get(1)).isLessThan(medians.get(0));
  }

  private static Scenario.Builder fleet(
      int servers, int workers, ServiceTime time, UnaryOperator<Server> change) {
    Scenario.Builder scenario = Scenario.builder("a fleet");
    for (int index = 0; index < servers; index++) {
      scenario.server(change.apply(Server.of(Upstream.of("s" + index, 80), workers, time)));
    }
    return scenario.warmUp(ofSeconds(10)).duration(ofSeconds(30)).clientsLeaveAfter(ofSeconds(2));
  }
}
