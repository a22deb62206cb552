package io.evenkeel.core.call;

import static io.evenkeel.core.Pools.pool;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import org.junit.jupiter.api.Test;

class ReservationTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool = pool(time, "a b").maxInFlight(1).build();
  private final Lease lease = pool.tryAcquire().orElseThrow();
  private final Reservation reservation = Reservation.of(pool, lease, time);

  @Test
  void aClaimedLeaseStaysOpen() {
    assertThat(reservation.claim()).containsSame(lease);
    time.advance(ofSeconds(1));
    assertThat(lease.member().inFlight()).isEqualTo(1);
    assertThat(reservation.claim()).as("its upstream is full").isEmpty();
  }

  @Test
  void anUnclaimedLeaseLapsesAndCanBeTakenAgain() {
    time.advance(ofSeconds(1));
    assertThat(lease.member().inFlight()).isZero();
    assertThat(reservation.claim().map(Lease::upstream)).contains(lease.upstream());
  }

  @Test
  void aLateClaimNeverLeasesAnotherUpstream() {
    time.advance(ofSeconds(1));
    pool.drain(lease.upstream());
    assertThat(reservation.claim()).isEmpty();
    assertThat(pool.members()).allMatch(member -> member.inFlight() == 0);
  }
}
