package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionsCommandTest {
  private static String table(double haproxyGrowth, double gatewayGrowth) {
    return ConnectionsCommand.table(
        new Result(
            Map.of(
                "haproxy@1000", List.of(20.0),
                "haproxy@8000", List.of(20 * haproxyGrowth),
                "gateway@1000", List.of(10.0),
                "gateway@8000", List.of(10 * gatewayGrowth))),
        List.of("gateway"));
  }

  @Test
  void eachProxyIsComparedWithItself() {
    assertThat(table(1.7, 1.4))
        .contains("| 20.0 | 34.0 | 1.70 ")
        .endsWith("| 10.0 | 14.0 | 1.40 (1.40–1.40) |\n");
  }
}
