package io.evenkeel.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.LeakCheck;
import io.netty.buffer.ByteBufAllocator;
import org.junit.jupiter.api.Test;

class LeakCheckTest {
  @Test
  void aLeakIsFound() {
    ByteBufAllocator.DEFAULT.buffer(1).touch("left on purpose");
    assertThat(LeakCheck.collect()).singleElement().asString().contains("left on purpose");
  }
}
