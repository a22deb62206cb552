package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StickyRequestTest {
  private static final LeaseRequest ON_B = LeaseRequest.any().stickingTo(up("b")).withHashKey("k");

  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool = pool(time, "a b").maxInFlight(1).build();
  private final Lease running = pool.tryAcquire(ON_B).orElseThrow();

  @Test
  void itWaitsForItsFullMemberAndHoldsUpNobodyElse() {
    assertThat(pool.tryAcquire(ON_B)).isEmpty();
    CompletableFuture<Lease> sticky = pool.acquire(ON_B, time);
    Lease other = pool.tryAcquire().orElseThrow();
    CompletableFuture<Lease> behind = pool.acquire(LeaseRequest.any(), time);
    other.close();
    time.runDue();
    assertThat(name(behind.getNow(null))).isEqualTo("a");
    assertThat(sticky).isNotDone();

    running.close();
    time.runDue();
    assertThat(name(sticky.getNow(null))).isEqualTo("b");
  }

  @Test
  void itsWaitEndsInAnOverloadAndNotOnAnotherMember() {
    CompletableFuture<Lease> sticky = pool.acquire(ON_B, time);
    time.advance(ofSeconds(5));
    assertThatThrownBy(() -> sticky.getNow(null))
        .cause()
        .isInstanceOfSatisfying(
            NoUpstreamException.class, none -> assertThat(none.isOverload()).isTrue());
  }

  @Test
  void itLeavesAMemberThatGoesWhileItWaits() {
    CompletableFuture<Lease> sticky = pool.acquire(ON_B, time);
    pool.update(ups("a"));
    time.runDue();
    assertThat(name(sticky.getNow(null))).isEqualTo("a");
  }

  @Test
  void itDoesNotWaitForAMemberThatIsFullAndEjected() {
    Ejection atOnce = Ejection.builder().consecutiveFailures(1).build();
    pool.reconfigure(pool.toBuilder().maxInFlight(2).ejection(atOnce));
    pool.tryAcquire(ON_B).orElseThrow().complete(Outcome.FAILURE);
    pool.reconfigure(pool.toBuilder().maxInFlight(1));
    assertThat(name(pool.tryAcquire(ON_B).orElseThrow())).isEqualTo("a");
  }

  @Test
  void aRetryOrAMerePreferenceDoesNotWait() {
    try (Lease retry = pool.tryAcquire(ON_B.avoiding(up("b"))).orElseThrow()) {
      assertThat(name(retry)).isEqualTo("a");
    }
    assertThat(name(pool.tryAcquire(ON_B.preferring(up("b"))).orElseThrow())).isEqualTo("a");
  }
}
