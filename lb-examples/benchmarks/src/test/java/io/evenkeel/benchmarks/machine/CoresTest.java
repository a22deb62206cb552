package io.evenkeel.benchmarks.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class CoresTest {
  @Test
  void takesTheFirstTwoAllowedCores() {
    assertThat(Cores.from("0-7")).isEqualTo(new Cores(1, 0));
    assertThat(Cores.from("3,10-12")).isEqualTo(new Cores(10, 3));
  }

  @Test
  void refusesASingleCore() {
    assertThatThrownBy(() -> Cores.from("5")).hasMessageContaining("needs two cores");
  }
}
