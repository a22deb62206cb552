package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MarkdownReportTest {
  @Test
  void givesEachProxyItsCostAndItsRatioToHaproxy() {
    Result result =
        new Result("http", Map.of("haproxy", List.of(20.0, 20.0), "gateway", List.of(20.0, 28.0)));
    assertThat(
            MarkdownReport.render(List.of(result), 2, Map.of("wrk", "4.1.0"), "a machine").lines())
        .contains(
            "| http | haproxy | 20.00 (20.00-20.00) | 1 | - |",
            "| http | gateway | 24.00 (22.00-26.00) | 1.20 (1.10-1.30) | 1.20 (1.10-1.30), haproxy |",
            "- Versions: wrk 4.1.0",
            "- Hardware: a machine");
  }
}
