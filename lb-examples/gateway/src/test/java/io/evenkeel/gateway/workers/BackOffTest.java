package io.evenkeel.gateway.workers;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackOffTest {
  @Test
  void itDoublesUpToALimitAndForgivesAWorkerThatLasted() {
    BackOff backOff = new BackOff();
    assertThat(Stream.generate(() -> backOff.after(ofSeconds(1)).toMillis()).limit(11))
        .containsExactly(
            100L, 200L, 400L, 800L, 1600L, 3200L, 6400L, 12800L, 25600L, 30000L, 30000L);
    assertThat(backOff.after(ofSeconds(30))).hasMillis(100);
    assertThat(backOff.after(ofSeconds(1))).hasMillis(200);
  }
}
