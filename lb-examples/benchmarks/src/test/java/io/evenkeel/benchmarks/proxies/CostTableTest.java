package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CostTableTest {
  private static Result costing(double gateway) {
    return new Result(Map.of("haproxy", List.of(20.0), "gateway", List.of(gateway)));
  }

  @Test
  void comparesEveryGatewayWithTheBetterOfHaproxyAndNginxOnly() {
    CostTable table = new CostTable(List.of("gateway", "gateway-nio"));
    table.put(
        Workload.HTTP,
        new Result(
            Map.of(
                "haproxy",
                List.of(25.0),
                "nginx",
                List.of(20.0),
                "nginx-newer",
                List.of(21.0),
                "vertx",
                List.of(5.0),
                "spring",
                List.of(6.0),
                "gateway",
                List.of(18.0),
                "gateway-nio",
                List.of(9.0))));
    assertThat(table.render().lines())
        .endsWith(
            "| `http`: HTTP/1.1, 1 KiB | 25.0 | 20.0 | 21.0 | 5.0 | 6.0 | 18.0 | 0.90 (0.90–0.90) | - |",
            "| `http`: gateway-nio | 25.0 | 20.0 | 21.0 | 5.0 | 6.0 | 9.0 | 0.45 (0.45–0.45) | 0.50 (0.50–0.50) |");
  }

  @Test
  void theChartScalesEachWorkloadToItsOwnRival() {
    CostTable table = new CostTable(List.of("gateway"));
    table.put(Workload.HTTP, costing(40));
    table.put(
        Workload.ALL.get(1),
        new Result(Map.of("nginx", List.of(2000.0), "gateway", List.of(1000.0))));
    assertThat(table.chart().toSvg())
        .containsSubsequence("\"230\"", "20.0 µs", "\"460\"", "40.0 µs")
        .containsSubsequence("\"230\"", "2,000.0 µs", "\"115\"", "1,000.0 µs");
  }

  @Test
  void givesNoRatioWithoutARival() {
    CostTable table = new CostTable(List.of("gateway"));
    table.put(Workload.HTTP, new Result(Map.of("gateway", List.of(18.0))));
    assertThat(table.render()).endsWith("| - | - | - | - | - | 18.0 | - |\n");
  }

  @Test
  void aRowThatIsMeasuredAgainLeavesTheOthersAsTheyWere() {
    CostTable before = new CostTable(List.of("gateway"));
    Workload.ALL.forEach(workload -> before.put(workload, costing(30)));
    CostTable after = new CostTable(List.of("gateway"));
    assertThat(after.keepRowsOf(before.render())).isTrue();
    after.put(Workload.HTTP, costing(10));
    before.put(Workload.HTTP, costing(10));
    assertThat(after.render()).isEqualTo(before.render()).hasLineCount(2 + Workload.ALL.size());
  }
}
