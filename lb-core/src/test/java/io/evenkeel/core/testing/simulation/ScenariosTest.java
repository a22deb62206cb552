package io.evenkeel.core.testing.simulation;

import static io.evenkeel.core.Pools.tally;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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
}
