package io.evenkeel.core.testing.simulation;

import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncidentsTest {
  /** The server runs at half speed from time 10 to 20, and is paused from 30 to 40. */
  private static final Incidents TWO =
      Incidents.NONE
          .plus(ofNanos(30), ofNanos(10), 0, false)
          .plus(ofNanos(10), ofNanos(10), 0.5, false);

  @ParameterizedTest
  @CsvSource({
    "0, 10, 10",
    "8, 4, 14",
    "12, 3, 18",
    "16, 5, 23",
    "5, 25, 45",
    "20, 10, 30",
    "32, 1, 41",
    "40, 5, 45"
  })
  void workIsStretchedByTheIncidentsThatItMeets(long start, long work, long done) {
    assertThat(TWO.finish(start, work)).isEqualTo(done);
  }

  @Test
  void anOutageRefusesFromItsStartUntilItsEnd() {
    Incidents outage = TWO.plus(ofNanos(20), ofNanos(10), 1, true);
    assertThat(Stream.of(19, 20, 29, 30).map(outage::refusesAt))
        .containsExactly(false, true, true, false);
  }
}
