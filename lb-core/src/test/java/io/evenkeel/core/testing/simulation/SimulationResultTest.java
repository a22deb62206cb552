package io.evenkeel.core.testing.simulation;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulationResultTest {
  private static final ServiceTime ANY = ServiceTime.fixed(ofMillis(1));
  private static final List<Server> SERVERS =
      List.of(Server.of(Upstream.of("small:80"), 2, ANY), Server.of(Upstream.of("big:80"), 6, ANY));

  private final RequestStats tally = new RequestStats(2);

  private SimulationResult result() {
    return new SimulationResult(SERVERS, tally, 2, 0);
  }

  @Test
  void theSummaryGivesQuantilesByNearestRank() {
    for (int millis = 1000; millis > 0; millis--) {
      tally.ended(Outcome.SUCCESS, ofMillis(millis).toNanos());
    }
    tally.ended(Outcome.FAILURE, 0);
    tally.requests = 1001;
    assertThat(result())
        .hasToString(
            "p50 500.0 ms, p99 990.0 ms, p99.9 999.0 ms, 1 errors in 1001 requests, imbalance 1.00");
  }

  @Test
  void imbalanceComparesWorkPerWorker() {
    tally.gaveWork(0, 400);
    tally.gaveWork(1, 400);
    assertThat(result().imbalance()).isEqualTo(2);
  }
}
