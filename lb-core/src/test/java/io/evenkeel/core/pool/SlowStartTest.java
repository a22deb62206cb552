package io.evenkeel.core.pool;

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
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.Pools;
import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.testing.ScriptedHealthChecker;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlowStartTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool.Builder builder = pool(time, "a b").slowStart(ofSeconds(100));

  private static double weightOf(UpstreamPool pool, String name) {
    return member(pool, name).effectiveWeight();
  }

  @Test
  void aJoiningMemberRampsUpAndAnotherOnesJoiningChangesNothing() {
    UpstreamPool pool = builder.build();
    pool.update(ups("a b c=4"));
    assertThat(pool.members()).extracting(Member::effectiveWeight).containsExactly(1.0, 1.0, 0.2);
    time.advance(ofSeconds(50));
    pool.update(ups("a b c=4 d"));
    assertThat(weightOf(pool, "c")).isEqualTo(2);
    time.advance(ofSeconds(50));
    assertThat(pool.members())
        .extracting(Member::effectiveWeight)
        .containsExactly(1.0, 1.0, 4.0, 0.5);
  }

  @Test
  void theFirstProbesStartNoRampButARecoveryDoes() {
    ScriptedHealthChecker checker = new ScriptedHealthChecker().fail(up("b"), "down");
    UpstreamPool pool = builder.healthCheck(HealthCheck.builder().jitter(0).build(checker)).build();
    time.advance(ofMinutes(10));
    checker.pass(up("b"));
    time.advance(ofSeconds(10 + 25));
    assertThat(pool.members()).extracting(Member::effectiveWeight).containsExactly(1.0, 0.25);
  }

  @Test
  void itIsOffUnlessConfigured() {
    UpstreamPool pool = pool(time, "a").build();
    pool.update(ups("a b"));
    assertThat(weightOf(pool, "b")).isOne();
  }

  /** Without the ramp, the idle new member would win every pick while the others have any load. */
  @ParameterizedTest
  @ValueSource(ints = {0, 3, 40})
  void underLeastConnectionsItsShareFollowsTheRampAtAnyLoad(int held) {
    UpstreamPool pool = builder.build();
    Deque<Lease> open = new ArrayDeque<>(hold(pool, held));
    pool.update(ups("a b c"));
    time.advance(ofSeconds(10));
    List<String> picked = new ArrayList<>();
    for (int request = 0; request < 4200; request++) {
      open.add(pool.tryAcquire().orElseThrow());
      picked.add(name(open.getLast()));
      open.remove().close();
    }
    assertThat(tally(picked).get("c")).isCloseTo(200, withinPercentage(25));
  }

  @Test
  void aRampingMemberTakesEverythingIfItIsAlone() {
    UpstreamPool pool = builder.build();
    pool.update(ups("c"));
    assertThat(hold(pool, 10)).extracting(Pools::name).containsOnly("c");
  }

  @Test
  void aRampThatIsLookedAtLateKeepsToItsSteps() {
    UpstreamPool pool = builder.build();
    time.advance(ofSeconds(1));
    pool.update(ups("a b c"));
    time.advance(ofSeconds(12));
    assertThat(weightOf(pool, "c")).isEqualTo(0.1);
    time.advance(ofSeconds(3));
    assertThat(weightOf(pool, "c")).isEqualTo(0.15);
  }

  @Test
  void aMemberThatDropsOutStartsItsRampAfresh() {
    UpstreamPool pool = builder.build();
    pool.update(ups("a b c"));
    time.advance(ofSeconds(50));
    pool.drain(up("c"));
    pool.restore(up("c"));
    time.advance(ofSeconds(5));
    assertThat(weightOf(pool, "c")).isEqualTo(0.05);

    pool.drain(up("c"));
    time.advance(ofSeconds(10));
    assertThat(weightOf(pool, "c")).isOne();
  }

  @Test
  void aStrategyIsNotifiedOfEachStep() {
    UpstreamPool pool = builder.balancer(Balancer.random()).build();
    pool.update(ups("a c"));
    time.advance(ofSeconds(50));
    assertThat(tally(pool, 3000).get("c")).isCloseTo(1000, withinPercentage(10));
  }
}
