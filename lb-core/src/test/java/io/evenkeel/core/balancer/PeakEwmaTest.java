package io.evenkeel.core.balancer;

import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.Pools;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.ScriptedHealthChecker;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.testing.simulation.Scenario;
import io.evenkeel.core.testing.simulation.Server;
import io.evenkeel.core.testing.simulation.ServiceTime;
import io.evenkeel.core.testing.simulation.SimulationResult;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import org.junit.jupiter.api.Test;

class PeakEwmaTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool =
      pool(time, "a b").balancer(Balancer.peakEwma()).ejection(Ejection.off()).build();

  private void answer(String name, int millis, Outcome outcome) {
    Lease lease = leaseOn(pool, name);
    time.advance(ofMillis(millis));
    lease.complete(outcome);
  }

  private double millis(String name) {
    return member(pool, name).latencyNanos() / 1e6;
  }

  @Test
  void theFasterMemberIsPreferredUntilItsLoadMakesUpForIt() {
    answer("a", 10, Outcome.SUCCESS);
    answer("b", 45, Outcome.SUCCESS);
    assertThat(hold(pool, 5)).extracting(Pools::name).containsExactly("a", "a", "a", "a", "b");
  }

  @Test
  void latencyRisesToAPeakAtOnceAndDecaysSlowly() {
    answer("a", 10, Outcome.SUCCESS);
    answer("a", 500, Outcome.SUCCESS);
    answer("a", 10, Outcome.SUCCESS);
    assertThat(millis("a")).isBetween(490.0, 500.0);
    for (int request = 0; request < 6000; request++) {
      answer("a", 10, Outcome.SUCCESS);
    }
    assertThat(millis("a")).isBetween(10.0, 12.0);
  }

  @Test
  void aFastFailureNeverCountsAsAGoodLatency() {
    answer("a", 1, Outcome.FAILURE);
    assertThat(millis("a")).isEqualTo(1000);
    answer("b", 3000, Outcome.SUCCESS);
    answer("a", 1, Outcome.UNAVAILABLE);
    assertThat(tally(pool, 20)).containsOnlyKeys("b");
  }

  @Test
  void aMemberThatKeepsFailingFastDoesNotWinByBeingIdle() {
    ServiceTime usual = ServiceTime.logNormal(ofMillis(40), 0.5);
    Scenario.Builder busy =
        Scenario.builder("busy").requestsPerSecond(2000).duration(ofSeconds(10));
    for (int index = 0; index < 5; index++) {
      busy.server(
          Server.of(Upstream.of("s" + index, 80), 50, usual).withFailures(index == 0 ? 1 : 0));
    }
    SimulationResult result =
        busy.pool(it -> it.ejection(Ejection.off())).build().run(Balancer.peakEwma());
    assertThat(result.errors()).as("%s", result).isLessThan(result.requests() / 100);
  }

  @Test
  void manyFailuresDoNotExcludeAMemberPermanently() {
    answer("a", 10, Outcome.SUCCESS);
    for (int request = 0; request < 100; request++) {
      answer("b", 1, Outcome.FAILURE);
    }
    time.advance(ofSeconds(30));
    answer("a", 10, Outcome.SUCCESS);
    assertThat(hold(pool, 1)).extracting(Pools::name).containsExactly("b");
  }

  @Test
  void aRecoveredMemberIsNotStarvedForItsOutage() {
    ScriptedHealthChecker checker = new ScriptedHealthChecker();
    HealthCheck probes = HealthCheck.builder().interval(ofMillis(100)).build(checker);
    UpstreamPool probed =
        pool(time, "a b").balancer(Balancer.peakEwma()).healthCheck(probes).build();
    time.runDue();
    Lease good = leaseOn(probed, "a");
    Lease bad = leaseOn(probed, "b");
    time.advance(ofMillis(10));
    good.complete(Outcome.SUCCESS);
    bad.complete(Outcome.FAILURE);
    checker.fail(bad.upstream(), "restarting");
    time.advance(ofSeconds(1));
    checker.pass(bad.upstream());
    time.advance(ofSeconds(1));
    hold(probed, 8);
    assertThat(probed.members()).extracting(Member::inFlight).containsExactly(4, 4);
  }

  @Test
  void aLongDownloadIsNotASlowResponse() {
    Lease download = leaseOn(pool, "a");
    time.advance(ofMillis(5));
    download.responded();
    time.advance(ofHours(1));
    download.complete(Outcome.SUCCESS);
    assertThat(millis("a")).isEqualTo(5);
  }

  @Test
  void aCancelledWaitCountsOnlyIfItWasAlreadyLong() {
    answer("a", 10, Outcome.SUCCESS);
    answer("a", 1, Outcome.CANCELLED);
    assertThat(millis("a")).isEqualTo(10);
    answer("a", 900, Outcome.CANCELLED);
    assertThat(millis("a")).isEqualTo(900);
  }

  @Test
  void aNewMemberIsNeitherFloodedNorStarved() {
    answer("a", 10, Outcome.SUCCESS);
    hold(pool, 20);
    assertThat(pool.members()).extracting(Member::inFlight).containsExactly(10, 10);
  }

  @Test
  void aLongIdleSlowMemberIsTriedByOneRequest() {
    answer("b", 1000, Outcome.SUCCESS);
    time.advance(ofMinutes(1));
    answer("a", 10, Outcome.SUCCESS);
    hold(pool, 20);
    assertThat(pool.members()).extracting(Member::inFlight).containsExactly(19, 1);
  }
}
