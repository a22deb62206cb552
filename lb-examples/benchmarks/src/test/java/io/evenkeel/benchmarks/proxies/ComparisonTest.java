package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void everyProxyTakesEveryPlaceInTurn() {
    List<String> proxies = List.of("a", "b", "c");
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(round -> String.join("", Comparison.orderIn(round, proxies))))
        .containsExactly("abc", "bca", "cab", "abc");
  }
}
