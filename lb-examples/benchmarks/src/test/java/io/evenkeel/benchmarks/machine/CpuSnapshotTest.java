package io.evenkeel.benchmarks.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CpuSnapshotTest {
  private final CpuSnapshot before = new CpuSnapshot(Map.of(1L, 1_000L, 2L, 900_000_000L), 90, 1);

  @Test
  void countsOldAndNewThreadsToTheNanosecond() {
    var after = new CpuSnapshot(Map.of(1L, 1_007L, 2L, 1_400_000_000L, 3L, 20L), 141, 1);
    assertThat(after.nanosSince(before)).isEqualTo(500_000_027);
  }

  @Test
  void fallsBackToTicksWhenAThreadExits() {
    var after = new CpuSnapshot(Map.of(1L, 490_001_000L), 140, 1);
    assertThat(after.nanosSince(before)).isEqualTo(500_000_000);
  }

  @Test
  void neverCountsLessThanTheSurvivingThreadsUsed() {
    var after = new CpuSnapshot(Map.of(1L, 505_001_000L), 140, 1);
    assertThat(after.nanosSince(before)).isEqualTo(505_000_000);
  }

  @Test
  void noticesAThreadThatCameAndWentBetweenSnapshots() {
    var after = new CpuSnapshot(Map.of(1L, 1_000L, 2L, 1_000_000_000L), 130, 1);
    assertThat(after.nanosSince(before)).isEqualTo(400_000_000);
  }
}
