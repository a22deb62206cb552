package io.evenkeel.gateway.workers;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.admin.CompressedText;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

class MergedMetricsTest {
  private static String sent(String page) {
    return CompressedText.of(out -> out.write(page)).encode();
  }

  @Test
  void eachFamilyComesOnceWithEveryWorkersSamples() throws IOException {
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
    assertThat(
            IOUtils.toString(
                MergedMetrics.of(new TreeMap<>(Map.of(1, sent(first), 3, sent(second)))).reader()))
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
