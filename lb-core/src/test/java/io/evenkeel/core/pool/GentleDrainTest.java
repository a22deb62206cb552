package io.evenkeel.core.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GentleDrainTest {
  private static final Upstream A = Upstream.of("a:80");
  private static final Upstream B = Upstream.of("b:80");

  private final VirtualTime time = new VirtualTime();
  private final List<Upstream> overdue = new ArrayList<>();
  private final UpstreamPool pool =
      UpstreamPool.builder("app")
          .upstreams(List.of(A, B))
          .clock(time::nanoTime)
          .scheduler(time)
          .drainTimeout(Duration.ofSeconds(5))
          .listener(
              event -> {
                if (event.isDrainOverdue()) {
                  overdue.add(event.member().upstream());
                }
              })
          .build();

  private Lease hold() {
    return pool.tryAcquire(LeaseRequest.any().stickingTo(A)).orElseThrow();
  }

  private Upstream serving(LeaseRequest request, Outcome outcome) {
    Lease lease = pool.tryAcquire(request).orElseThrow();
    lease.complete(outcome);
    return lease.upstream();
  }

  private Upstream servingASession() {
    return serving(LeaseRequest.any().stickingTo(A), Outcome.SUCCESS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void leasesAreOverdueAfterADrainOrARemoval(boolean removed) {
    Lease lease = hold();
    if (removed) {
      pool.update(List.of(B));
    } else {
      pool.drain(A);
    }
    time.advance(Duration.ofMillis(4999));
    assertThat(overdue).isEmpty();
    time.advance(Duration.ofMillis(1));
    assertThat(overdue).containsExactly(lease.upstream());
  }

  @Test
  void noneIsOverdueOnAMemberThatCameBackOrKeepsItsSessions() {
    hold();
    pool.update(List.of(B));
    pool.update(List.of(A, B));
    pool.drain(A);
    pool.drainKeepingSessions(A);
    time.advance(Duration.ofHours(1));
    assertThat(overdue).isEmpty();
  }

  @Test
  void sessionsStayUntilTheDrainIsMadeWhole() {
    pool.drainKeepingSessions(A);
    assertThat(Stream.generate(() -> serving(LeaseRequest.any(), Outcome.SUCCESS)).limit(4))
        .containsOnly(B);
    assertThat(servingASession()).isEqualTo(A);
    assertThat(serving(LeaseRequest.any().stickingTo(A).avoiding(A), Outcome.SUCCESS)).isEqualTo(B);
    pool.drain(A);
    assertThat(servingASession()).isEqualTo(B);
  }

  @Test
  void sessionsLeaveAMemberThatCannotBeReached() {
    pool.drainKeepingSessions(A);
    for (int i = 0; i < 5; i++) {
      assertThat(serving(LeaseRequest.any().stickingTo(A), Outcome.FAILURE)).isEqualTo(A);
    }
    assertThat(servingASession()).isEqualTo(B);
  }
}
