package io.evenkeel.benchmarks.machine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CpuReaderTest {
  @Test
  void sumsOwnAndReapedTicksWhateverTheProcessIsCalled() {
    assertThat(CpuReader.ticks("42 (a) b c) S 1 42 42 0 -1 4194304 90 8 7 6 1000 200 30 4 20 0 1"))
        .isEqualTo(1234);
  }

  @Test
  void takesTimeOnTheCoreAndNotTimeWaitingForIt() {
    assertThat(CpuReader.nanos("835427 50174 1\n")).isEqualTo(835_427);
  }
}
