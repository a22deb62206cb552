package io.evenkeel.gateway.workers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class MergedMetricsTest {
  @Test
  void eachFamilyComesOnceWithEveryWorkersSamples() {
    String first =
        """
        # HELP wait_seconds Time {in} the queue
        # TYPE wait_seconds histogram
        wait_seconds_bucket{pool="a} b",le="+Inf"} 2
        wait_seconds_count{} 2
        # TYPE wait_seconds_max gauge
        wait_seconds_max 0.5
        """;
    String second =
        """
        # TYPE wait_seconds_max gauge
        wait_seconds_max 0.25

        # a remark
        untyped 1
        # HELP wait_seconds Time {in} the queue
        # TYPE wait_seconds histogram
        wait_seconds_count 7
        """;
    assertThat(MergedMetrics.of(new TreeMap<>(Map.of(1, first, 3, second))))
        .isEqualTo(
            """
            # HELP wait_seconds Time {in} the queue
            # TYPE wait_seconds histogram
            wait_seconds_bucket{worker="1",pool="a} b",le="+Inf"} 2
            wait_seconds_count{worker="1"} 2
            wait_seconds_count{worker="3"} 7
            # TYPE wait_seconds_max gauge
            wait_seconds_max{worker="1"} 0.5
            wait_seconds_max{worker="3"} 0.25
            untyped{worker="3"} 1
            """);
  }
}
