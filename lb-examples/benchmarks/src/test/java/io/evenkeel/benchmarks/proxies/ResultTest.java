package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.benchmarks.report.Quartiles;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultTest {
  private final Result result =
      new Result(Map.of("a", List.of(20.0, 10.0, 80.0), "b", List.of(10.0, 20.0, 40.0)));

  @Test
  void takesTheMedianOfRatiosAndNotTheRatioOfMedians() {
    assertThat(result.micros("a").median()).isEqualTo(result.micros("b").median());
    assertThat(result.ratio("a", "b")).isEqualTo(new Quartiles(1.25, 2, 2));
  }

  @Test
  void theBestHasTheLowestMedianAmongThoseNamedThatRan() {
    Result three =
        new Result(
            Map.of(
                "a",
                List.of(1.0, 1.0, 1.0),
                "b",
                List.of(2.0, 9.0, 9.0),
                "c",
                List.of(5.0, 5.0, 5.0)));
    assertThat(three.bestOf(List.of("b", "c", "absent"))).contains("c");
  }
}
