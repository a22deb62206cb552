package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HedgingTest {
  private static final Duration DELAY = ofMillis(100);

  private final VirtualTime time = new VirtualTime();

  private UpstreamPool hedging(Hedging.Builder policy) {
    return pool(time, "a b c").hedging(policy.build()).build();
  }

  private Lease asked(Lease lease) {
    assertThat(lease.nanosUntilHedge()).isNotNegative();
    return lease;
  }

  @Test
  void isOffByDefault() {
    Lease lease = leaseOn(pool(time, "a b").build(), "a");
    time.advance(ofMinutes(1));
    assertThat(lease.nanosUntilHedge()).isEqualTo(-1);
    assertThat(lease.tryHedge()).isEmpty();
  }

  @Test
  void eachHedgeWaitsForTheDelayAndGoesToAnotherMember() {
    Lease first = hedging(Hedging.builder().after(DELAY)).tryAcquire().orElseThrow();
    Set<String> asked = new HashSet<>(Set.of(name(first)));
    for (int hedge = 0; hedge < 2; hedge++) {
      assertThat(first.nanosUntilHedge()).isEqualTo(DELAY.toNanos());
      time.advance(DELAY.minusNanos(1));
      assertThat(first.tryHedge()).isEmpty();
      time.advance(Duration.ofNanos(1));
      asked.add(name(first.tryHedge().orElseThrow()));
    }
    assertThat(asked).hasSize(3);
    time.advance(DELAY);
    assertThat(first.tryHedge()).isEmpty();
  }

  @Test
  void theDelayFollowsThe96thPercentile() {
    UpstreamPool pool = hedging(Hedging.builder());
    assertThat(pool.explainLoad().hedgeDelay()).isEmpty();
    SplittableRandom random = new SplittableRandom(1);
    for (int scale : List.of(100, 20)) {
      for (int request = 0; request < 8000; request++) {
        Lease lease = asked(pool.tryAcquire().orElseThrow());
        time.advance(Duration.ofNanos((long) (1e6 * scale * random.nextDouble())));
        lease.complete(Outcome.SUCCESS);
      }
      assertThat(pool.explainLoad().hedgeDelay().orElseThrow())
          .isBetween(ofMillis(scale * 9 / 10), ofMillis(scale * 11 / 10));
    }
  }

  @Test
  void whenEveryRequestIsSlowOnlyTheBudgetIsHedged() {
    UpstreamPool pool = hedging(Hedging.builder().after(DELAY));
    for (int request = 0; request < 4000; request++) {
      Lease lease = asked(pool.tryAcquire().orElseThrow());
      time.advance(DELAY.multipliedBy(3));
      Optional<Lease> hedge = lease.tryHedge();
      lease.complete(Outcome.SUCCESS);
      hedge.ifPresent(Lease::close);
    }
    assertThat(pool.explainLoad().hedgesSent()).isBetween(200L, 220L);
    assertThat(pool.explainLoad().hedgesWon()).isZero();
  }

  @Test
  void ordinarySlowRequestsLeaveSavingsForTheLongestWaits() {
    UpstreamPool pool = hedging(Hedging.builder().after(DELAY));
    List<Lease> leases =
        Stream.generate(() -> asked(pool.tryAcquire().orElseThrow())).limit(15).toList();
    time.advance(DELAY);
    List<Lease> refused =
        leases.stream()
            .filter(lease -> lease.tryHedge().map(HedgingTest::closed).isEmpty())
            .toList();
    assertThat(refused).hasSize(5);

    assertThat(refused.get(0).nanosUntilHedge()).isEqualTo(DELAY.toNanos());
    time.advance(DELAY);
    assertThat(refused).allMatch(lease -> lease.tryHedge().isPresent());
  }

  private static Lease closed(Lease lease) {
    lease.close();
    return lease;
  }

  @Test
  void aLoserIsSlowButHasNotFailed() {
    UpstreamPool pool = hedging(Hedging.builder().after(DELAY).budget(1));
    while (pool.explain().get(0).completed() < 50) {
      Lease first = asked(pool.tryAcquire().orElseThrow());
      boolean stuck = name(first).equals("a");
      time.advance(stuck ? ofSeconds(1) : Duration.ZERO);
      Lease winner = stuck ? first.tryHedge().orElseThrow() : first;
      time.advance(ofMillis(5));
      winner.complete(Outcome.SUCCESS);
      first.close();
    }
    assertThat(pool.explainLoad().hedgesWon()).isEqualTo(50);
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
    assertThat(pool.explain().get(0).faults()).isZero();
    assertThat(member(pool, "a").slowness()).isGreaterThan(10);
  }

  @Test
  void aSessionIsNotHedgedAwayFromItsMember() {
    UpstreamPool pool = hedging(Hedging.builder().after(DELAY));
    Lease lease = pool.tryAcquire(LeaseRequest.any().stickingTo(up("b"))).orElseThrow();
    assertThat(lease.nanosUntilHedge()).isEqualTo(-1);
  }

  @Test
  void aHedgeTakesNoDrainedMemberAndNoWaitersPlace() {
    UpstreamPool pool =
        pool(time, "a b").maxInFlight(1).hedging(Hedging.builder().after(DELAY).build()).build();
    Lease first = pool.tryAcquire().orElseThrow();
    Future<Lease> waiter = pool.acquire(LeaseRequest.any().stickingTo(first.upstream()), time);
    time.advance(DELAY);
    assertThat(first.tryHedge()).isEmpty();

    waiter.cancel(false);
    Upstream other = name(first).equals("a") ? up("b") : up("a");
    pool.drain(other);
    assertThat(first.tryHedge()).isEmpty();
    pool.restore(other);
    assertThat(first.tryHedge()).isPresent();
  }

  @Test
  void aRequestsOwnPolicyReplacesThePools() {
    UpstreamPool pool = hedging(Hedging.builder().after(DELAY));
    LeaseRequest sooner =
        LeaseRequest.any().withHedging(Hedging.builder().after(ofMillis(1)).build());
    LeaseRequest never = LeaseRequest.any().withHedging(Hedging.off());
    assertThat(pool.tryAcquire(sooner).orElseThrow().nanosUntilHedge()).isEqualTo(1_000_000);
    assertThat(pool.tryAcquire(never).orElseThrow().nanosUntilHedge()).isEqualTo(-1);
  }
}
