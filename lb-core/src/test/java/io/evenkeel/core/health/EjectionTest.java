package io.evenkeel.core.health;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.Pools;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EjectionTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool = pool(time, "a b").build();

  private MemberState stateOf(String name) {
    return member(pool, name).state();
  }

  /**
   * Returns the trial lease on a, if a may be picked. Several leases are held at once, so that the
   * load on b makes the strategy pick a.
   */
  private Optional<Lease> trial() {
    List<Lease> leases = hold(pool, 4);
    List<Lease> onA = leases.stream().filter(lease -> name(lease).equals("a")).toList();
    leases.stream().filter(lease -> name(lease).equals("b")).forEach(Lease::close);
    assertThat(onA).hasSizeLessThan(2);
    return onA.stream().findAny();
  }

  @Test
  void onlyConsecutiveFailuresEject() {
    end(pool, "a", Outcome.FAILURE, 4);
    end(pool, "a", Outcome.SUCCESS, 1);
    end(pool, "a", Outcome.FAILURE, 4);
    end(pool, "a", Outcome.CANCELLED, 10);
    assertThat(stateOf("a")).isEqualTo(MemberState.AVAILABLE);
    end(pool, "a", Outcome.FAILURE, 1);
    assertThat(stateOf("a")).isEqualTo(MemberState.EJECTED);
    assertThat(member(pool, "a").reason()).contains("5 times in a row", "1s");
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
  }

  @Test
  void aConnectThatSucceedsEndsARunOfRefusals() {
    end(pool, "a", Outcome.FAILURE, 4);
    leaseOn(pool, "a").responded();
    end(pool, "a", Outcome.FAILURE, 4);
    assertThat(stateOf("a")).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void responsesThatAlwaysBreakOffEject() {
    for (int request = 0; request < 5; request++) {
      Lease lease = leaseOn(pool, "a");
      lease.responded();
      lease.complete(Outcome.FAILURE);
    }
    assertThat(stateOf("a")).isEqualTo(MemberState.EJECTED);
  }

  @Test
  void eachFailedTrialDoublesTheTimeUpToTheLimit() {
    end(pool, "a", Outcome.FAILURE, 5);
    for (int seconds : List.of(1, 2, 4, 8, 10, 10)) {
      time.advance(ofSeconds(seconds).minusNanos(1));
      assertThat(trial()).isEmpty();
      time.advance(Duration.ofNanos(1));
      trial().orElseThrow().complete(Outcome.UNAVAILABLE);
    }
    assertThat(time.pendingTasks()).isZero();
  }

  @Test
  void aTrialIsSettledByItsResponseAndRepeatedIfCancelled() {
    end(pool, "a", Outcome.FAILURE, 5);
    time.advance(ofSeconds(30));
    trial().orElseThrow().close();
    Lease second = trial().orElseThrow();
    assertThat(stateOf("a")).isEqualTo(MemberState.EJECTED);
    second.responded();
    assertThat(stateOf("a")).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void theBackOffResetsOnlyAfterALongHealthyPeriod() {
    end(pool, "a", Outcome.FAILURE, 5);
    end(pool, "a", Outcome.SUCCESS, 1);
    end(pool, "a", Outcome.FAILURE, 5);
    assertThat(member(pool, "a").reason()).endsWith(" 2s");
    end(pool, "a", Outcome.SUCCESS, 1);
    time.advance(ofSeconds(10));
    end(pool, "a", Outcome.FAILURE, 5);
    assertThat(member(pool, "a").reason()).endsWith(" 1s");
  }

  @Test
  void leasesFromBeforeAnEjectionChangeNothing() {
    Lease good = leaseOn(pool, "a");
    Lease bad = leaseOn(pool, "a");
    end(pool, "a", Outcome.FAILURE, 5);
    good.complete(Outcome.SUCCESS);
    assertThat(stateOf("a")).isEqualTo(MemberState.EJECTED);
    time.advance(ofMillis(900));
    bad.complete(Outcome.FAILURE);
    time.advance(ofMillis(100));
    assertThat(trial()).isPresent();
  }

  @Test
  void ejectedMembersServeWhenNoOtherCanAndReturnByASuccess() {
    end(pool, "a", Outcome.FAILURE, 5);
    end(pool, "b", Outcome.FAILURE, 5);
    assertThat(tally(pool, 10)).containsOnlyKeys("a", "b");
    end(pool, "b", Outcome.SUCCESS, 1);
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
  }

  @Test
  void aRetryThatHasTriedTheRestGetsTheEjectedMember() {
    end(pool, "a", Outcome.FAILURE, 5);
    LeaseRequest retry = LeaseRequest.any().avoiding(up("b"));
    assertThat(name(pool.tryAcquire(retry).orElseThrow())).isEqualTo("a");
    assertThat(pool.tryAcquire(retry.avoiding(up("a")))).isEmpty();
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
  }

  @Test
  void itCanBeTurnedOff() {
    UpstreamPool patient = pool(time, "a b").ejection(Ejection.off()).build();
    end(patient, "a", Outcome.FAILURE, 100);
    assertThat(tally(patient, 10)).containsOnlyKeys("a", "b");
  }

  @Test
  void theReasonSaysHowAMemberCameBack() {
    end(pool, "a", Outcome.FAILURE, 5);
    end(pool, "a", Outcome.SUCCESS, 1);
    assertThat(member(pool, "a").reason()).isEqualTo("served a request while ejected");

    end(pool, "a", Outcome.FAILURE, 5);
    time.advance(ofMinutes(1));
    trial().orElseThrow().complete(Outcome.SUCCESS);
    assertThat(member(pool, "a").reason()).isEqualTo("passed its trial request");
  }

  @Test
  void theHealthyPeriodCountsFromTheEndOfTheEjection() {
    time.advance(ofMinutes(60));
    end(pool, "a", Outcome.FAILURE, 5);
    end(pool, "a", Outcome.SUCCESS, 1);
    time.advance(ofSeconds(10).minusNanos(1));
    end(pool, "a", Outcome.FAILURE, 5);
    assertThat(member(pool, "a").reason()).endsWith(" 2s");
  }

  @Test
  void ejectionsEndInTheOrderOfTheirTimesEvenAsTheClockWraps() {
    long origin = Long.MAX_VALUE - ofMillis(1200).toNanos();
    UpstreamPool late = pool(time, "a b c").clock(() -> origin + time.nanoTime()).build();
    end(late, "a", Outcome.FAILURE, 5);
    time.advance(ofMillis(400));
    end(late, "b", Outcome.FAILURE, 5);

    time.advance(ofMillis(600));
    assertThat(tally(late, 10)).containsOnlyKeys("a", "c");
    time.advance(ofMillis(400));
    assertThat(tally(late, 10)).containsOnlyKeys("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTrialThatFallsDueGoesToAWaiterBeforeANewcomer(boolean newcomerWaits) {
    UpstreamPool narrow = pool(time, "a b").maxInFlight(1).build();
    end(narrow, "a", Outcome.FAILURE, 5);
    hold(narrow, 1);
    time.advance(ofMillis(900));
    CompletableFuture<Lease> wait = narrow.acquire(LeaseRequest.any(), time);
    time.advance(ofMillis(100));

    if (newcomerWaits) {
      assertThat(narrow.acquire(LeaseRequest.any(), time)).isNotDone();
    } else {
      assertThat(narrow.tryAcquire()).isEmpty();
    }
    time.runDue();
    assertThat(wait).isCompletedWithValueMatching(lease -> name(lease).equals("a"));
  }

  @Test
  void theOnlyMemberGoesOnServingDuringItsTrial() {
    UpstreamPool alone = pool(time, "a").build();
    end(alone, "a", Outcome.FAILURE, 5);
    time.advance(ofSeconds(30));
    assertThat(hold(alone, 3)).extracting(Pools::name).containsOnly("a");
  }

  @Test
  void aTrialsResponseAtOnceServesTheQueueAndTellsListeners() {
    UpstreamPool narrow = pool(time, "a b").maxInFlight(2).build();
    end(narrow, "a", Outcome.FAILURE, 5);
    hold(narrow, 2);
    time.advance(ofSeconds(30));
    Lease trial = leaseOn(narrow, "a");
    CompletableFuture<Lease> wait = narrow.acquire(LeaseRequest.any(), time);
    List<MemberState> heard = new ArrayList<>();
    narrow.addListener(event -> heard.add(event.state()));

    trial.responded();
    time.runDue();

    assertThat(wait).isCompleted();
    assertThat(heard).containsExactly(MemberState.AVAILABLE);
  }

  @Test
  void aChosenDurationAppliesToEveryEjection() {
    pool.reconfigure(pool.toBuilder().ejection(Ejection.builder().duration(ofSeconds(20)).build()));
    end(pool, "a", Outcome.FAILURE, 5);
    assertThat(member(pool, "a").reason()).endsWith(" 20s");
    time.advance(ofSeconds(20));
    trial().orElseThrow().complete(Outcome.FAILURE);
    assertThat(member(pool, "a").reason()).endsWith(" 40s");
  }

  @Test
  void aTrialThatStaysOpenIsFollowedByAnother() {
    end(pool, "a", Outcome.FAILURE, 5);
    time.advance(ofSeconds(1));
    assertThat(trial()).isPresent();
    time.advance(ofSeconds(10).minusNanos(1));
    assertThat(trial()).isEmpty();
    time.advance(Duration.ofNanos(1));
    trial().orElseThrow().responded();
    assertThat(stateOf("a")).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void aRelaysConnectPassesTheTrialOfAnUnreachableMember() {
    end(pool, "a", Outcome.FAILURE, 5);
    time.advance(ofSeconds(1));
    trial().orElseThrow().relayStarted();
    assertThat(stateOf("a")).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void aPassingProbeReturnsOnlyAMemberThatWasUnreachable() {
    HealthChecker passing = probe -> completedFuture(ProbeResult.healthy());
    pool.update(ups("a b c"));
    pool.reconfigure(
        pool.toBuilder().healthCheck(HealthCheck.builder().interval(ofMillis(100)).build(passing)));
    time.runDue();
    end(pool, "a", Outcome.FAILURE, 5);
    for (int request = 0; request < 5; request++) {
      Lease cut = leaseOn(pool, "b");
      cut.responded();
      cut.complete(Outcome.FAILURE);
    }
    time.advance(ofMillis(200));
    assertThat(member(pool, "a").reason()).isEqualTo("passed a probe");
    assertThat(stateOf("b")).isEqualTo(MemberState.EJECTED);
  }
}
