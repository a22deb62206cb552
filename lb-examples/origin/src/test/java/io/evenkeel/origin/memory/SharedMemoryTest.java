package io.evenkeel.origin.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.origin.memory.SharedMemory.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedMemoryTest {
  private final SharedMemory memory = new SharedMemory(800_000);

  @Test
  void ofBuffersThatGrowTogetherAsManyAsFitAreCompleted() {
    List<Share> growing = new ArrayList<>(Stream.generate(memory::newShare).limit(40).toList());
    for (int step = 1; step <= 10; step++) {
      long size = step * 10_000L;
      growing.removeIf(share -> !share.resize(size));
    }
    assertThat(growing).hasSize(8);
  }

  @Test
  void aShareIsGivenBackOnce() {
    Share refused = memory.newShare();
    assertThat(refused.resize(500_000)).isTrue();
    assertThat(refused.resize(800_001)).isFalse();
    refused.release();
    refused.release();
    assertThat(memory.newShare().resize(800_001)).isFalse();
    assertThat(memory.newShare().resize(800_000)).isTrue();
  }

  @Test
  void eightKibibytesAreGrantedWhenNothingIsLeft() {
    assertThat(memory.newShare().resize(800_000)).isTrue();
    assertThat(memory.newShare().resize(8192)).isTrue();
    assertThat(memory.newShare().resize(8193)).isFalse();
  }
}
