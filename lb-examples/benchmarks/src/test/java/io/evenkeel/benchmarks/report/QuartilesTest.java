package io.evenkeel.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class QuartilesTest {
  @Test
  void ignoresOrderAndAnOutlier() {
    assertThat(Quartiles.of(List.of(900.0, 2.0, 4.0, 1.0, 3.0))).isEqualTo(new Quartiles(2, 3, 4));
  }

  @Test
  void interpolatesBetweenRanks() {
    assertThat(Quartiles.of(List.of(10.0, 20.0, 30.0, 40.0)))
        .isEqualTo(new Quartiles(17.5, 25, 32.5));
  }

  @Test
  void oneFigureHasNoSpread() {
    assertThat(Quartiles.of(List.of(7.0))).isEqualTo(new Quartiles(7, 7, 7));
  }
}
