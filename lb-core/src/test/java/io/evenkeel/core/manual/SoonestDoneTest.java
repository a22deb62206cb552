package io.evenkeel.core.manual;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.testing.BalancerContract;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import io.evenkeel.core.testing.simulation.Scenario;
import io.evenkeel.core.testing.simulation.Server;
import io.evenkeel.core.testing.simulation.ServerLoad;
import io.evenkeel.core.testing.simulation.ServiceTime;
import io.evenkeel.core.testing.simulation.SimulationResult;
import io.evenkeel.core.upstream.Upstream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SoonestDoneTest {
  @Test
  void beatsLeastConnectionsWhenCostsAndSpeedsDiffer() {
    Scenario.Builder builder = Scenario.builder("cheap and costly requests");
    for (int index = 0; index < 6; index++) {
      int speed = index < 3 ? 1 : 4;
      Upstream upstream = Upstream.of("server-" + index, 80).withWeight(speed);
      builder.server(
          Server.of(upstream, 1, ServiceTime.fixed(ofMillis(20 / speed)))
              .withReport(SoonestDone.BACKLOG, ServerLoad::cost));
    }
    Scenario scenario =
        builder
            .requests(
                random ->
                    LeaseRequest.any().with(SoonestDone.COST, random.nextInt(10) == 0 ? 20.0 : 1.0))
            .cost(SoonestDone.COST)
            .requestsPerSecond(130)
            .balancers(4)
            .build();

    SimulationResult mine = scenario.run(new SoonestDone());
    SimulationResult usual = scenario.run(Balancer.leastConnections());
    assertThat(mine.latency(0.99)).isLessThan(usual.latency(0.99));
  }

  @Test
  void onlyACostlyRequestIsWorthTheWaitForAFastMember() {
    BalancerFixture fixture = BalancerFixture.of(new SoonestDone());
    FakeMember slow = fixture.add("slow:80");
    FakeMember fast =
        fixture.add(Upstream.of("fast:80").withWeight(4)).setReport(SoonestDone.BACKLOG, 10.0);
    assertThat(fixture.pick(LeaseRequest.any().with(SoonestDone.COST, 1.0))).contains(slow);
    assertThat(fixture.pick(LeaseRequest.any().with(SoonestDone.COST, 20.0))).contains(fast);
    fixture.time().advance(ofSeconds(1));
    assertThat(fixture.pick(LeaseRequest.any().with(SoonestDone.COST, 1.0))).contains(fast);
  }

  @TestFactory
  Stream<DynamicTest> keepsTheContract() {
    return BalancerContract.checks(
            new SoonestDone(), it -> it, it -> it.with(SoonestDone.COST, 5.0))
        .stream()
        .map(check -> dynamicTest(check.name(), check::run));
  }
}
