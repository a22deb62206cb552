package io.evenkeel.benchmarks.proxies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static Plan plan(List<String> workloads, List<String> proxies) {
    ComparisonOptions options = new ComparisonOptions();
    options.otherTransports.add("nio");
    List<Contender> known = new ArrayList<>(List.of(new Haproxy(), new NginxProxy()));
    known.addAll(options.gateways());
    return Plan.of(workloads, proxies, known);
  }

  @Test
  void aWorkloadRunsOnlyOnItsOwnProxies() {
    assertThat(plan(List.of("tcp"), List.of()).contenders())
        .extracting(Contender::name)
        .containsExactly("haproxy", "gateway", "gateway-nio");
  }

  @Test
  void skipsAWorkloadWithoutProxiesUnlessItWasNamed() {
    assertThat(plan(List.of(), List.of("nginx")).contendersByWorkload().keySet())
        .extracting(Workload::name)
        .containsExactly("http", "post", "large", "connect", "tls", "tls-h2", "grpc");
    assertThatThrownBy(() -> plan(List.of("tcp"), List.of("nginx")))
        .hasMessage("Workload 'tcp' runs only on: haproxy, gateway");
  }

  @Test
  void anUnknownNameListsTheKnownOnes() {
    assertThatThrownBy(() -> plan(List.of("udp"), List.of()))
        .hasMessageStartingWith("Unknown workload 'udp'. Choose from: http, post");
  }
}
