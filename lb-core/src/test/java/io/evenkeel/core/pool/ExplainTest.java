package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Report;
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
                + " (failed 5 times in a row (last outcome: failure); out for 30s)",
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
    lease.report(cpu, 0.7);
    time.advance(ofSeconds(3));
    Report<Double> report = lease.member().report(cpu).orElseThrow();
    assertThat(report.value()).isEqualTo(0.7);
    assertThat(report.age()).hasSeconds(3);
    assertThat(lease.member().report(Key.named("cpu"))).isEmpty();
  }
}
