package io.evenkeel.benchmarks.origin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoundsTest {
  private static Map<String, AbRun> round(double origin, double busybox, double nginx) {
    return Map.of(
        Server.ORIGIN, new AbRun(origin, 20),
        Server.BUSYBOX, new AbRun(busybox, 1030),
        Server.NGINX, new AbRun(nginx, 7));
  }

  @Test
  void ratiosAreTakenWithinEachRound() {
    Rounds rounds =
        new Rounds(
            List.of(round(1000, 250, 2000), round(2000, 2000, 4000), round(3000, 1000, 6000)));
    assertThat(rounds.table())
        .contains(
            "| origin | 2,000 | 3.00 (2.00–3.50) | 0.50 (0.50–0.50) | 20 ms |",
            "| busybox httpd | 1,000 | 1 | 0.17 (0.15–0.33) | 1,030 ms |");
  }

  @Test
  void theTargetIsAQuarterAboveBusybox() {
    assertThat(new Rounds(List.of(round(1250, 1000, 9000))).meetsTarget()).isTrue();
    assertThat(new Rounds(List.of(round(1249, 1000, 100))).meetsTarget()).isFalse();
  }
}
