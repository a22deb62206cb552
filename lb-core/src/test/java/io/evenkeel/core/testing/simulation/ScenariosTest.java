package io.evenkeel.core.testing.simulation;

import static io.evenkeel.core.Pools.tally;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that each ready-made scenario has the problem that its name describes. */
class ScenariosTest {
  private static final Upstream FIRST = Upstream.of("server-0:80");

  private static Scenario named(String name) {
    return Scenarios.standard().stream()
        .filter(it -> it.toString().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static List<Server> servers(String scenario) {
    return named(scenario).servers;
  }

  @Test
  void oneServerAloneFails() {
    assertThat(servers("one failing fast"))
        .filteredOn(server -> server.failures > 0)
        .extracting(Server::toString)
        .containsExactly(FIRST.toString());
  }

  @Test
  void mixedServersAreWeightedByTheirWorkersAndHaveTheUsualCapacity() {
    List<Server> mixed = servers("mixed capacity");
    assertThat(mixed).allMatch(server -> server.upstream.weight() == server.workers);
    assertThat(mixed)
        .extracting(server -> server.workers)
        .containsExactly(1, 7, 1, 7, 1, 7, 1, 7, 1, 7);
  }

  @Test
  void aRollingRestartTakesDownOneServerEveryFourSeconds() {
    List<Server> fleet = servers("rolling restart");
    for (int index = 0; index < fleet.size(); index++) {
      long now = ofSeconds(5 + 4L * index).toNanos();
      assertThat(fleet)
          .filteredOn(server -> server.incidents.refusesAt(now))
          .containsExactly(fleet.get(index));
    }
  }

  @Test
  void aFifthOfTheRequestsHaveTheHotKey() {
    Scenario scenario = named("a hot key");
    SplittableRandom random = new SplittableRandom(1);
    Map<String, Integer> keys =
        tally(
            Stream.generate(() -> scenario.requests.apply(random).hashKey().orElseThrow())
                .limit(5000)
                .toList());
    assertThat(keys.get("hot")).isCloseTo(1000, withinPercentage(10));
    assertThat(keys).hasSizeGreaterThan(3500);
  }

  @Test
  void aLargeFleetIsLoadedToSeventyPercent() {
    // Five servers of four workers, at 40 ms a request, can take 2,000 requests in 4 s.
    assertThat(Scenarios.largeFleet(1, 5).run(Balancer.random()).requests())
        .isCloseTo(1400, withinPercentage(10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a bad URL", "quiet streams"})
  void whatIsNoServersFaultEjectsNobody(String name) {
    for (Balancer strategy : List.of(Balancer.leastConnections(), Balancer.consistentHash())) {
      SimulationResult result = named(name).run(strategy);
      assertThat(result.ejections()).isZero();
      assertThat((double) result.errors() / result.requests())
          .isCloseTo(name.equals("a bad URL") ? 0.2 : 0, within(0.01));
    }
  }

  @Test
  void aServerThatHangsIsEjectedOnceThoughClientsOnlyLeave() {
    SimulationResult result = named("one hangs").run(Balancer.roundRobin());
    assertThat(result.ejections()).isOne();
    // It gets 70 requests a second, and the first client leaves after one second.
    assertThat(result.errors()).isBetween(50L, 120L);
  }

  @Test
  void restartedServersReturnWithoutProbes() {
    SimulationResult result = named("restart, no probes").run(Balancer.leastConnections());
    assertThat(result.ejections()).isEqualTo(10);
    assertThat(result.requestsByUpstream().values()).allMatch(it -> it > result.requests() / 12);
  }
}
