package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.evenkeel.core.Pools;
import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.testing.ScriptedHealthChecker;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class ReconfigureTest {
  private final VirtualTime time = new VirtualTime();
  private final ScriptedHealthChecker checker = new ScriptedHealthChecker();
  private final UpstreamPool pool =
      pool(time, "a b").maxInFlight(1).healthCheck(HealthCheck.of(checker)).build();

  @Test
  void aHigherLimitServesTheQueueAndKeepsCountsAndHealth() {
    checker.fail(up("b"), "down");
    time.runDue();
    hold(pool, 1);
    CompletableFuture<Lease> waiting = pool.acquire(LeaseRequest.any(), time);
    pool.reconfigure(pool.toBuilder().maxInFlight(2).balancer(Balancer.random()));
    time.runDue();
    assertThat(name(waiting.join())).isEqualTo("a");
    assertThat(pool.tryAcquire()).isEmpty();
    assertThat(checker.probes(up("b"))).isOne();
  }

  @Test
  void withoutProbesOrEjectionEveryMemberReturns() {
    checker.fail(up("b"), "down");
    time.runDue();
    end(pool, "a", Outcome.FAILURE, 5);
    pool.reconfigure(UpstreamPool.builder("ignored").ejection(Ejection.off()));
    assertThat(pool.members()).extracting(Member::state).containsOnly(MemberState.AVAILABLE);
    assertThat(time.pendingTasks()).isZero();

    pool.reconfigure(pool.toBuilder().scheduler(time).healthCheck(HealthCheck.of(checker)));
    assertThat(pool.members()).extracting(Member::state).containsOnly(MemberState.AVAILABLE);
    time.runDue();
    assertThat(tally(pool, 4)).containsOnlyKeys("a");
  }

  @Test
  void aStrategyThatThrowsChangesNothing() {
    Balancer broken =
        roster -> {
          throw new IllegalStateException("on purpose");
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> pool.reconfigure(pool(time, "c").balancer(broken)));
    pool.update(ups("a b"));
    assertThat(hold(pool, 2)).extracting(Pools::name).containsOnly("a", "b");
    assertThat(pool.tryAcquire()).isEmpty();
  }

  @Test
  void onlyADrainThatIsStillOpenGoesOverdue() {
    List<String> overdue = new ArrayList<>();
    pool.addListener(
        event -> overdue.add(event.isDrainOverdue() ? name(event.member().upstream()) : ""));
    hold(pool, 2);
    pool.drain(up("a"), ofSeconds(10), time);
    pool.drain(up("b"), ofSeconds(10), time);
    pool.restore(up("b"));
    pool.drain(up("b"));
    time.advance(ofSeconds(9));
    assertThat(String.join("", overdue)).isEmpty();
    time.advance(ofSeconds(1));
    assertThat(String.join("", overdue)).isEqualTo("a");
  }

  @Test
  void anInconclusiveProbeCountsForNothing() {
    checker.script(up("a"), ProbeResult.healthy(), ProbeResult.inconclusive("out of sockets"));
    time.advance(ofMinutes(1));
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
    assertThat(checker.probes(up("a"))).isGreaterThan(10);
  }

  @Test
  void aMemberThatJoinsInTheSameStepGetsTheNewSettings() {
    UpstreamPool plain = pool(time, "a").build();
    plain.reconfigure(
        pool(time, "a b").slowStart(ofSeconds(10)).healthCheck(HealthCheck.of(checker)));
    assertThat(plain.members())
        .extracting(Member::state)
        .containsExactly(MemberState.AVAILABLE, MemberState.UNCHECKED);

    UpstreamPool unprobed = pool(time, "a").build();
    unprobed.reconfigure(pool(time, "a b").slowStart(ofSeconds(10)));
    assertThat(unprobed.members()).extracting(Member::effectiveWeight).containsExactly(1.0, 0.05);
  }

  @Test
  void probesThatAreRunningTakeTheNewInterval() {
    time.runDue();
    pool.reconfigure(
        pool.toBuilder()
            .healthCheck(HealthCheck.builder().interval(ofMinutes(1)).jitter(0).build(checker)));
    time.advance(ofMinutes(1));
    assertThat(checker.probes(up("a"))).isEqualTo(2);
  }

  @Test
  void ejectionTakesItsNewThreshold() {
    time.runDue();
    pool.reconfigure(pool.toBuilder().ejection(Ejection.builder().consecutiveFailures(1).build()));
    end(pool, "a", Outcome.FAILURE, 1);
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.EJECTED);
  }

  @Test
  void failingOpenAppliesToMembersThatAreAlreadyDown() {
    checker.fail(up("a"), "down").fail(up("b"), "down");
    time.runDue();
    assertThat(pool.tryAcquire()).isEmpty();
    pool.reconfigure(
        pool.toBuilder().healthCheck(HealthCheck.builder().failOpen(true).build(checker)));
    assertThat(pool.tryAcquire()).isPresent();
  }

  @Test
  void aClosedPoolStaysAsItWas() {
    pool.close();
    pool.update(ups("c"));
    pool.reconfigure(pool(time, "d").healthCheck(HealthCheck.of(checker)));
    assertThat(pool.members()).extracting(Member::upstream).isEqualTo(ups("a b"));
    assertThat(time.pendingTasks()).isZero();
  }

  @Test
  void aDrainThatEndsInTimeLeavesNoTimer() {
    UpstreamPool plain = pool(time, "a").build();
    VirtualTime timers = new VirtualTime();
    Lease open = leaseOn(plain, "a");
    CompletionStage<Void> drained = plain.drain(up("a"), ofSeconds(10), timers);
    assertThat(timers.pendingTasks()).isOne();
    open.close();
    assertThat(drained).isCompleted();
    assertThat(timers.pendingTasks()).isZero();
  }

  @Test
  void probesMoveToANewSchedulerAndStillNeedTheirThresholds() {
    checker.fail(up("b"), "down");
    time.runDue();
    VirtualTime next = new VirtualTime();
    pool.reconfigure(pool.toBuilder().scheduler(next));
    assertThat(time.shutdownNow()).isEmpty();

    checker.fail(up("a"), "down").pass(up("b"));
    next.runDue();
    assertThat(pool.members())
        .extracting(Member::state)
        .containsExactly(MemberState.AVAILABLE, MemberState.UNHEALTHY);
    next.advance(ofSeconds(12));
    assertThat(pool.members())
        .extracting(Member::state)
        .containsExactly(MemberState.UNHEALTHY, MemberState.AVAILABLE);
  }

  @Test
  void aFirstProbeStillDecidesOnANewScheduler() {
    checker.fail(up("b"), "down");
    VirtualTime next = new VirtualTime();
    pool.reconfigure(pool.toBuilder().scheduler(next));
    next.runDue();
    assertThat(pool.ready()).isCompleted();
    assertThat(pool.members())
        .extracting(Member::state)
        .containsExactly(MemberState.AVAILABLE, MemberState.UNHEALTHY);
  }
}
