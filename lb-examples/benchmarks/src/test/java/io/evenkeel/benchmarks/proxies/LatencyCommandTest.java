package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class LatencyCommandTest {
  /** 64 connections at 32,000 requests a second take 2 ms for each. */
  @Test
  void aHalfLoadThatIsSlowerThanTheFullOneIsVoid() {
    assertThatNoException().isThrownBy(() -> LatencyCommand.requirePaceKept(1900, 16_000));
    assertThatThrownBy(() -> LatencyCommand.requirePaceKept(2100, 16_000))
        .hasMessageContaining("could not keep to 16000 requests a second");
  }
}
