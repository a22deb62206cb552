package io.evenkeel.core.health;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HealthCheckTest {
  private final VirtualTime time = new VirtualTime();
  private final Map<String, Supplier<CompletionStage<ProbeResult>>> answers = new HashMap<>();
  private final List<Long> probedAt = new ArrayList<>();
  private final HealthChecker checker =
      probe -> {
        probedAt.add(time.nanoTime());
        return answers.getOrDefault(name(probe.upstream()), HealthCheckTest::pass).get();
      };
  private final HealthCheck.Builder everySecond =
      HealthCheck.builder().interval(ofSeconds(1)).jitter(0);

  private static CompletionStage<ProbeResult> pass() {
    return completedFuture(ProbeResult.healthy());
  }

  private static CompletionStage<ProbeResult> fail() {
    return completedFuture(ProbeResult.unhealthy("status 500"));
  }

  private UpstreamPool checked(String names) {
    UpstreamPool pool = pool(time, names).healthCheck(everySecond.build(checker)).build();
    time.runDue();
    return pool;
  }

  @Test
  void theFirstResultDecidesAndCompletesTheFirstRound() {
    CompletableFuture<ProbeResult> slow = new CompletableFuture<>();
    answers.put("a", HealthCheckTest::fail);
    answers.put("b", () -> slow);
    UpstreamPool pool = checked("a b c");
    assertThat(pool.members())
        .extracting(Member::state)
        .containsExactly(MemberState.UNHEALTHY, MemberState.UNCHECKED, MemberState.AVAILABLE);
    assertThat(tally(pool, 4)).containsOnlyKeys("c");
    assertThat(pool.ready()).isNotDone();
    slow.complete(ProbeResult.healthy());
    assertThat(pool.ready()).isCompleted();
  }

  @Test
  void replacingEveryMemberLeavesNoMomentWithoutOne() {
    UpstreamPool pool = checked("a");
    pool.update(ups("b"));
    assertThat(tally(pool, 1)).containsOnlyKeys("b");
  }

  @Test
  void thresholdsCountConsecutiveResults() {
    UpstreamPool pool = checked("a");
    StringBuilder states = new StringBuilder();
    for (char result : "--+---+-++".toCharArray()) {
      answers.put("a", result == '+' ? HealthCheckTest::pass : HealthCheckTest::fail);
      time.advance(ofSeconds(1));
      states.append(pool.tryAcquire().isPresent() ? 'U' : 'd');
    }
    assertThat(states).hasToString("UUUUUddddU");
  }

  @Test
  void aLackOfMemoryIsNotHeldAgainstTheUpstream() {
    answers.put(
        "a",
        () -> {
          throw new OutOfMemoryError("expected by the test");
        });
    answers.put(
        "b", () -> CompletableFuture.failedStage(new OutOfMemoryError("expected by the test")));
    UpstreamPool pool = checked("a b");
    time.advance(ofSeconds(30));
    assertThat(pool.members()).extracting(Member::state).containsOnly(MemberState.UNCHECKED);
  }

  @Test
  void aCheckerThatThrowsFailsOrHangsIsAFailedProbeAndProbingGoesOn() {
    CompletableFuture<ProbeResult> hung = new CompletableFuture<>();
    answers.put(
        "a",
        () -> {
          throw new AssertionError("thrown");
        });
    answers.put("b", () -> CompletableFuture.failedStage(new IOException("refused\nFAKE LINE")));
    answers.put("c", () -> hung);
    answers.put("d", () -> completedFuture(null));
    UpstreamPool pool = checked("a b c d");
    time.advance(ofSeconds(2));
    assertThat(pool.members())
        .extracting(Member::reason)
        .containsExactly(
            "failed a probe: thrown",
            "failed a probe: refused\\u000aFAKE LINE",
            "failed a probe: no answer in 2s",
            "failed a probe: the checker gave no result");
    assertThat(hung).isCancelled();

    answers.clear();
    time.advance(ofSeconds(3));
    assertThat(pool.members()).extracting(Member::state).containsOnly(MemberState.AVAILABLE);
  }

  @Test
  void aPoolFailsOpenOnlyIfAskedTo() {
    answers.put("a", HealthCheckTest::fail);
    assertThat(checked("a").tryAcquire()).isEmpty();
    everySecond.failOpen(true);
    assertThat(checked("a").tryAcquire()).isPresent();
    assertThat(tally(checked("a b"), 4)).containsOnlyKeys("b");
  }

  @Test
  void anUpdateKeepsHealth() {
    answers.put("a", HealthCheckTest::fail);
    UpstreamPool pool = checked("a b");
    pool.update(ups("a=2 b"));
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.UNHEALTHY);
  }

  @Test
  void aRecoverySeenByProbesEndsAnEjection() {
    UpstreamPool pool = checked("a b");
    for (int request = 0; request < 5; request++) {
      Lease cut = leaseOn(pool, "a");
      cut.responded();
      cut.complete(Outcome.FAILURE);
    }
    time.advance(ofSeconds(2));
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.EJECTED);
    answers.put("a", HealthCheckTest::fail);
    time.advance(ofSeconds(3));
    answers.clear();
    time.advance(ofSeconds(2));
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void jitterVariesThePauseWithinItsBounds() {
    everySecond.jitter(0.2);
    checked("a");
    time.advance(ofSeconds(100));
    List<Long> pauses =
        IntStream.range(1, probedAt.size())
            .mapToObj(index -> (probedAt.get(index) - probedAt.get(index - 1)) / 1_000_000)
            .toList();
    assertThat(Collections.min(pauses)).isBetween(800L, 850L);
    assertThat(Collections.max(pauses)).isBetween(1150L, 1200L);
  }

  @Test
  void removalAndClosingStopTheProbes() {
    CompletableFuture<ProbeResult> open = new CompletableFuture<>();
    answers.put("a", () -> open);
    UpstreamPool pool = checked("a b");
    pool.update(ups("b"));
    assertThat(open).isCancelled();
    assertThat(pool.ready()).isCompleted();
    pool.close();
    assertThat(time.pendingTasks()).isZero();
    assertThat(time.isShutdown()).isFalse();
  }

  @Test
  void probesNeedAScheduler() {
    UpstreamPool.Builder builder = UpstreamPool.builder("x").healthCheck(HealthCheck.of(checker));
    assertThatIllegalStateException().isThrownBy(builder::build).withMessageContaining("scheduler");
  }

  @Test
  void theReasonCountsTheProbesThatDecided() {
    everySecond.rise(1);
    UpstreamPool pool = checked("a");
    answers.put("a", HealthCheckTest::fail);
    time.advance(ofSeconds(3));
    assertThat(member(pool, "a").reason()).isEqualTo("failed 3 probes in a row: status 500");
    answers.clear();
    time.advance(ofSeconds(1));
    assertThat(member(pool, "a").reason()).isEqualTo("passed a probe");
  }

  @Test
  void aPoolThatIsClosedOnAHealthChangeSchedulesNoMoreProbes() {
    UpstreamPool pool = checked("a");
    pool.addListener(event -> pool.close());
    answers.put("a", HealthCheckTest::fail);
    time.advance(ofSeconds(3));
    assertThat(time.pendingTasks()).isZero();
  }

  @Test
  void closingEndsTheWaitForTheFirstRound() {
    answers.put("a", CompletableFuture::new);
    UpstreamPool pool = checked("a");
    pool.close();
    assertThat(pool.ready()).isCompletedExceptionally();
  }
}
