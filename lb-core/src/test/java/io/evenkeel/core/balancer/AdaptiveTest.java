package io.evenkeel.core.balancer;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.sequence;
import static io.evenkeel.core.Pools.tally;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Report;
import java.lang.reflect.InvocationHandler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptiveTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool =
      pool(time, "a b c").balancer(Balancer.adaptive()).ejection(Ejection.off()).build();
  private final BalancerFixture fixture = BalancerFixture.of(Balancer.adaptive());

  private void serve(String name, int millis, Outcome outcome) {
    Lease lease = leaseOn(pool, name);
    time.advance(ofMillis(millis));
    lease.complete(outcome);
  }

  @BeforeEach
  void learnWhatIsNormal() {
    for (int round = 0; round < 60; round++) {
      List.of("a", "b", "c").forEach(name -> serve(name, 10, Outcome.SUCCESS));
    }
  }

  private void assertAvoidedAndThenTriedAgain() {
    assertThat(sequence(pool, 30)).doesNotContain("a");
    time.advance(ofMinutes(2));
    assertThat(pool.explain().get(0).concerns()).isEmpty();
    assertThat(sequence(pool, 30)).contains("a");
  }

  @Test
  void healthyMembersShareEvenly() {
    assertThat(tally(sequence(pool, 30))).isEqualTo(Map.of("a", 10, "b", 10, "c", 10));
    assertThat(pool.explain()).allMatch(member -> member.concerns().isEmpty());
  }

  @Test
  void aSlowMemberIsAvoidedUntilThatHasFaded() {
    for (int request = 0; request < 8; request++) {
      serve("a", 100, Outcome.SUCCESS);
    }
    assertThat(member(pool, "a").slowness()).isBetween(2.0, 10.0);
    assertThat(pool.explain().get(0).toString()).contains("times as slow as is usual in its pool");
    assertAvoidedAndThenTriedAgain();
  }

  @Test
  void aFailingMemberIsAvoidedThoughItFailsFast() {
    for (int request = 0; request < 5; request++) {
      serve("a", 1, Outcome.UNAVAILABLE);
    }
    assertThat(pool.explain().get(0).concerns()).singleElement().asString().startsWith("fails");
    assertAvoidedAndThenTriedAgain();
  }

  @Test
  void failuresThatAllMembersShareCountAgainstNone() {
    for (int request = 0; request < 3000; request++) {
      serve(
          List.of("a", "b", "c").get(request % 3),
          10,
          request % 5 == 0 ? Outcome.ERROR : Outcome.SUCCESS);
    }
    assertThat(pool.members()).allMatch(member -> member.excessFailureRate() == 0);
  }

  @Test
  void aSilentMemberShowsWhileItsRequestIsOpenAndUntilItAnswers() {
    Lease stuck = leaseOn(pool, "a");
    assertThat(member(pool, "a").overdue()).isEqualTo(1);
    time.advance(ofMillis(500));
    assertThat(member(pool, "a").overdue()).isGreaterThan(10);
    stuck.close();
    assertThat(member(pool, "a").overdue()).isGreaterThan(10);

    serve("a", 10, Outcome.SUCCESS);
    assertThat(member(pool, "a").overdue()).isEqualTo(1);
  }

  @Test
  void aLongPollDoesNotCountAgainstAMemberThatAnswersOthers() {
    try (Lease poll = leaseOn(pool, "a")) {
      serve("a", 10, Outcome.SUCCESS);
      time.advance(ofSeconds(1));
      assertThat(poll.member().overdue()).isEqualTo(1);
    }
  }

  @Test
  void aPenaltyIsWeighedAgainstLoad() {
    FakeMember slow = fixture.add("slow:80").setSlowness(1.5);
    FakeMember quick = fixture.add("quick:80").setInFlight(1);
    assertThat(fixture.tally(20)).containsEntry(quick, 20);
    quick.setInFlight(3);
    assertThat(fixture.tally(20)).containsEntry(slow, 20);
  }

  @Test
  void aHighReportCountsOnlyWhileItIsFresh() {
    FakeMember busy =
        fixture.add("busy:80").setReport(LoadReport.KEY, LoadReport.ofUtilization(0.95));
    fixture.add("calm:80").setReport(LoadReport.KEY, LoadReport.ofUtilization(0.2));
    assertThat(fixture.tally(100).get(busy)).isLessThan(3);
    fixture.time().advance(ofSeconds(11));
    assertThat(fixture.tally(100)).containsEntry(busy, 50);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, -1, 1e9, Double.POSITIVE_INFINITY})
  void anAbsurdReportChangesNothing(double utilization) {
    FakeMember odd = fixture.add("odd:80");
    odd.setReport(LoadReport.KEY, LoadReport.ofUtilization(utilization));
    fixture.add("calm:80").setReport(LoadReport.KEY, LoadReport.ofUtilization(0.5));
    assertThat(fixture.tally(100)).containsEntry(odd, 50);
  }

  @Test
  void aProbesFigureReachesTheMember() {
    LoadReport load = LoadReport.ofUtilization(0.9);
    HealthChecker checker = probe -> completedFuture(ProbeResult.healthy(load));
    UpstreamPool probed = pool(time, "a").healthCheck(HealthCheck.of(checker)).build();
    time.runDue();
    assertThat(member(probed, "a").report(LoadReport.KEY).map(Report::value)).contains(load);
    assertThat(probed.explain().get(0).concerns()).containsExactly("reports a utilization of 90%");
  }

  @Test
  void aPickInALargePoolLooksAtFewMembers() {
    AtomicInteger looks = new AtomicInteger();
    Balancer counted =
        roster -> {
          Picker picker = Balancer.adaptive().newPicker(roster);
          return pick -> picker.pick(counting(pick, looks));
        };
    BalancerFixture large = BalancerFixture.of(counted);
    IntStream.range(0, 5000).forEach(index -> large.add("m" + index + ":80").setSlowness(2));
    assertThat(large.pick()).isPresent();
    assertThat(looks).hasValueBetween(2, 9);
  }

  private static Pick counting(Pick pick, AtomicInteger looks) {
    InvocationHandler handler =
        (self, method, arguments) -> {
          looks.addAndGet(method.getName().equals("allows") ? 1 : 0);
          return method.invoke(pick, arguments);
        };
    return (Pick)
        java.lang.reflect.Proxy.newProxyInstance(
            Pick.class.getClassLoader(), new Class<?>[] {Pick.class}, handler);
  }
}
