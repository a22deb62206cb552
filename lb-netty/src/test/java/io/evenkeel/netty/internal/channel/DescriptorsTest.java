package io.evenkeel.netty.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptorsTest {
  @ParameterizedTest
  @CsvSource({"256, 96", "1024, 384", "65536, 32256", "-1, 9223372036854775807"})
  void eachClientGetsTwoOfThoseThatAreNotReserved(long descriptors, long clients) {
    assertThat(Descriptors.clientLimit(descriptors)).isEqualTo(clients);
  }
}
