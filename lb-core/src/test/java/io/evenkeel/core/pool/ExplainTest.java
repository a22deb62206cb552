package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ExplainTest {
  private final VirtualTime time = new VirtualTime();

  @Test
  void eachMemberSaysWhyItMayOrMayNotBePicked() {
    UpstreamPool pool = pool(time, "a b c d").maxInFlight(1).slowStart(ofSeconds(10)).build();
    Lease answering = leaseOn(pool, "a");
    time.advance(ofMillis(12));
    answering.responded();
    end(pool, "b", Outcome.FAILURE, 5);
    pool.drain(up("c"));
    pool.update(ups("a b c d e=2"));
    assertThat(pool.explain())
        .extracting(MemberSnapshot::toString)
        .containsExactly(
            "a:80: 1 in flight, weight 1.00, latency 12.0 ms; may not be picked: at max-in-flight",
            "b:80: 0 in flight, weight 1.00, latency 120.0 ms; may not be picked: ejected"
                + " (failed 5 times in a row, the last with a refused or broken connection; out for 1s)",
            "c:80: 0 in flight, weight 1.00, latency unknown; may not be picked: draining (drained by the host)",
            "d:80: 0 in flight, weight 1.00, latency unknown; may be picked: available (added)",
            "e:80: 0 in flight, weight 0.10, latency unknown; may be picked: in slow start, at 5%");
    time.advance(ofSeconds(30));
    assertThat(pool.explain().get(1).explanation()).endsWith("due for its trial");
  }

  @Test
  void aReportedFigureShowsOnTheMemberWithItsAge() {
    Key<Double> cpu = Key.named("cpu");
    Lease lease = leaseOn(pool(time, "a").build(), "a");
    time.advance(ofSeconds(1));
    lease.report(cpu, 0.7);
    time.advance(ofSeconds(3));
    Report<Double> report = lease.member().report(cpu).orElseThrow();
    assertThat(report.value()).isEqualTo(0.7);
    assertThat(report.age()).hasSeconds(3);
    assertThat(lease.member().report(Key.named("cpu"))).isEmpty();
  }

  @Test
  void failuresAddNothingToTheResponseTimeAndTheTrialDrawsNear() {
    UpstreamPool pool = pool(time, "a").build();
    try (Lease lease = pool.tryAcquire().orElseThrow()) {
      time.advance(ofMillis(12));
      lease.complete(Outcome.SUCCESS);
    }
    end(pool, "a", Outcome.FAILURE, 5);
    time.advance(ofMillis(400));

    assertThat(pool.explain().get(0).responseTime()).contains(ofMillis(12));
    assertThat(pool.explain().get(0).nextTrial()).contains(ofMillis(600));
  }

  @Test
  void aSnapshotKeepsTheFiguresOfItsMoment() {
    UpstreamPool pool = pool(time, "a=3").build();
    assertThat(pool.explain().get(0).latency()).isEmpty();
    end(pool, "a", Outcome.ERROR, 1);
    end(pool, "a", Outcome.CANCELLED, 2);
    hold(pool, 2);

    MemberSnapshot snapshot = pool.explain().get(0);
    end(pool, "a", Outcome.FAILURE, 5);
    pool.drain(up("a"));

    assertThat(snapshot.upstream()).isEqualTo(up("a"));
    assertThat(snapshot.state()).isEqualTo(MemberState.AVAILABLE);
    assertThat(snapshot.isUsable()).isTrue();
    assertThat(snapshot.inFlight()).isEqualTo(2);
    assertThat(snapshot.effectiveWeight()).isEqualTo(3);
    assertThat(snapshot.latency()).contains(ofSeconds(1));
    assertThat(snapshot.completed()).isEqualTo(3);
    assertThat(snapshot.faults()).isOne();
    assertThat(pool.explain().get(0).isUsable()).isFalse();
  }

  @Test
  void aMemberThatServesOnlyBecauseNoOtherCanIsExplained() {
    UpstreamPool pool = pool(time, "a").build();
    end(pool, "a", Outcome.FAILURE, 5);
    assertThat(pool.explain().get(0).explanation()).endsWith("but no other can serve");
  }

  @Test
  void whatIsLoggedNamesThePoolAndTheUpstream() {
    List<PoolEvent> events = new ArrayList<>();
    UpstreamPool pool = pool(time, "a").listener(events::add).build();
    assertThat(pool).hasToString("pool test");
    assertThat(leaseOn(pool, "a")).hasToString("lease on a:80");
    assertThat(events.get(0)).hasToString("pool test: a:80 is available: added");
    assertThat(events.get(0).reason()).isEqualTo("added");
    assertThat(events.get(0).pool()).isEqualTo(pool.name());
  }

  @Test
  void aStrategySeesTheRequestAndThePoolsClock() {
    Key<Integer> cost = Key.named("cost");
    List<Object> seen = new ArrayList<>();
    Balancer observer =
        roster ->
            pick -> {
              seen.addAll(List.of(pick.hashKey(), pick.attribute(cost), pick.nanoTime()));
              return null;
            };
    time.advance(ofNanos(5));
    LeaseRequest request =
        LeaseRequest.any()
            .withAttribute(cost, 3)
            .withHashKey("user")
            .avoiding(up("b"))
            .avoiding(up("b"));
    assertThat(pool(time, "a").balancer(observer).build().tryAcquire(request)).isEmpty();
    assertThat(seen).containsExactly(Optional.of("user"), Optional.of(3), 5L);
  }
}
