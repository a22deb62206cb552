package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.hold;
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
}
