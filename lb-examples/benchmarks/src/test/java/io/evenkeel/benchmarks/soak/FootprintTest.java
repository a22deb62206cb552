package io.evenkeel.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FootprintTest {
  private final Footprint before = new Footprint(0, 5, 20, 10_000, 8_000);

  @Test
  void aLittleMoreMemoryIsFlat() {
    Footprint after = new Footprint(0, 5, 20, 10_500, 9_000);
    assertThat(after.leftovers(before)).isEmpty();
    assertThat(after.growthSince(before)).isEmpty();
  }

  @Test
  void everyLeftoverAndEveryGrowthIsNamed() {
    Footprint after = new Footprint(1, 6, 21, 13_000, 28_000);
    assertThat(after.leftovers(before))
        .containsExactly("in flight at rest: 1", "connections open at rest: 1");
    assertThat(after.growthSince(before))
        .containsExactly(
            "descriptors grew by 1",
            "the live heap grew by 3000 KiB",
            "direct memory grew by 20000 KiB");
  }
}
