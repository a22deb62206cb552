package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.metrics.PrometheusRoutes;
import io.evenkeel.netty.metrics.ProxyMetrics;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The routes' part of {@code /metrics} is written without a registry, but reads like one's. */
class RoutePageTest {
  @RegisterExtension final Rig rig = new Rig();
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final PrometheusRoutes routes = PrometheusRoutes.create();

  private ProxyMetrics inRegistry(String name) {
    ProxyMetrics metrics = ProxyMetrics.named(name);
    metrics.bindTo(registry);
    return metrics;
  }

  private ProxyMetrics onPage(String name) {
    ProxyMetrics metrics = ProxyMetrics.named(name);
    routes.add(metrics);
    return metrics;
  }

  private String page() throws IOException {
    StringBuilder page = new StringBuilder();
    routes.writeTo(page);
    return page.toString();
  }

  /** Sums are rounded, since the two add and convert in another order. */
  private static List<String> lines(String page) {
    return page.lines()
        .map(
            line -> {
              int value = line.lastIndexOf(' ') + 1;
              return line.matches("\\w+_(sum|max)\\{.*")
                  ? line.substring(0, value)
                      + String.format(
                          Locale.ROOT, "%.3f", Double.valueOf(line.substring(value)) + 1e-10)
                  : line;
            })
        .toList();
  }

  @Test
  void thePageHasTheLinesOfMicrometersRegistry() throws IOException {
    Backend backend = rig.own(Backend.of(rig.pool(rig.origin().answering("hi").upstream())));
    AtomicInteger ended = new AtomicInteger();
    ProxyMetrics web = onPage("web");
    ProxyMetrics raw = onPage("raw");
    HttpProxy http =
        HttpProxy.builder()
            .accessListener(inRegistry("web").listener())
            .accessListener(web.listener())
            .accessListener(access -> ended.incrementAndGet())
            .route(Route.builder().name("a \"b\" \\ é").pathPrefix("/a").to(backend))
            .build();
    TcpProxy tcp =
        TcpProxy.builder()
            .accessListener(inRegistry("raw").listener())
            .accessListener(raw.listener())
            .accessListener(access -> ended.incrementAndGet())
            .backend(backend)
            .build();
    Wire client = rig.connect(rig.serve(http.initializer()));
    List.of("GET /a", "GET /a", "GET /nowhere").forEach(client::ask);
    try (Wire relayed = rig.connect(rig.serve(tcp.initializer()))) {
      relayed.ask("GET /");
    }
    eventually(() -> assertThat(ended).hasValue(4));

    assertThat(lines(page())).containsExactlyInAnyOrderElementsOf(lines(registry.scrape()));

    web.close();
    raw.close();
    assertThat(page()).isEmpty();
  }
}
