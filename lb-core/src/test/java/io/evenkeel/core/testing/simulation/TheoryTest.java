package io.evenkeel.core.testing.simulation;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TheoryTest {
  private static final Duration SERVICE = ofSeconds(1);

  private static Scenario.Builder queues(int servers, int workers, double load, ServiceTime time) {
    Scenario.Builder scenario = Scenario.builder("queues");
    for (int index = 0; index < servers; index++) {
      scenario.server(Server.of(Upstream.of("queue-" + index, 80), workers, time));
    }
    return scenario.requestsPerSecond(load * servers * workers).warmUp(ofSeconds(100));
  }

  private static Scenario.Builder markovian(int servers, int workers, double load) {
    return queues(servers, workers, load, ServiceTime.exponential(SERVICE));
  }

  private static SimulationResult run(Scenario.Builder scenario, int seconds) {
    return scenario.duration(ofSeconds(seconds)).build().run(Balancer.leastConnections());
  }

  private static void assertNear(Duration actual, double seconds) {
    assertThat((double) actual.toNanos() / 1e9).isCloseTo(seconds, withinPercentage(5));
  }

  /** Returns the mean wait in M/M/c with a mean service time of 1, by Erlang's formulas. */
  private static double erlangWait(int workers, double load) {
    double offered = load * workers;
    double blocking = 1;
    for (int count = 1; count <= workers; count++) {
      blocking = offered * blocking / (count + offered * blocking);
    }
    return blocking / (1 - load * (1 - blocking)) / (workers - offered);
  }

  @Test
  void oneWorkerWaitsAsInMm1() {
    SimulationResult result = run(markovian(1, 1, 0.7), 600_000);
    assertNear(result.meanWait(), 0.7 / (1 - 0.7));
    // The time in the system is exponential, with the spare capacity as its rate.
    assertNear(result.latency(0.5), Math.log(2) / (1 - 0.7));
    assertNear(result.latency(0.99), Math.log(100) / (1 - 0.7));
  }

  @Test
  void severalWorkersWaitAsInMmc() {
    assertNear(run(markovian(1, 4, 0.7), 100_000).meanWait(), erlangWait(4, 0.7));
  }

  @Test
  void thePoolsQueueBeforeSingleWorkersIsMmcToo() {
    Scenario.Builder scenario =
        markovian(4, 1, 0.7).pool(pool -> pool.maxInFlight(1).queueTimeout(ofHours(1)));
    assertNear(run(scenario, 100_000).meanWait(), erlangWait(4, 0.7));
  }

  @Test
  void logNormalServiceWaitsAsPollaczekAndKhinchineSay() {
    SimulationResult result = run(queues(1, 1, 0.5, ServiceTime.logNormal(SERVICE, 0.5)), 300_000);
    assertNear(result.meanWait(), 0.5 * Math.exp(0.5 * 0.5) / (2 * (1 - 0.5)));
  }

  @Test
  @Tag("slow")
  void underTwoChoicesLongQueuesAreDoublyExponentiallyRare() {
    List<Integer> lengths = new ArrayList<>();
    // Poisson arrivals see time averages (PASTA), so queue lengths sampled at arrivals are
    // unbiased.
    Balancer sampling =
        roster -> {
          Picker picker = Balancer.twoChoices().newPicker(roster);
          return pick -> {
            if (pick.nanoTime() > SECONDS.toNanos(100)) {
              lengths.add(roster.members().get(lengths.size() % 1000).inFlight());
            }
            return picker.pick(pick);
          };
        };
    markovian(1000, 1, 0.9).duration(ofMinutes(5)).build().run(sampling);

    for (int jobs : List.of(1, 2, 3)) {
      double share = (double) lengths.stream().filter(it -> it >= jobs).count() / lengths.size();
      assertThat(share)
          .as("queues with at least %d", jobs)
          .isCloseTo(Math.pow(0.9, Math.pow(2, jobs) - 1), withinPercentage(5));
    }
  }
}
