package io.evenkeel.spring;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.spring.Upstreams.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.testing.Message;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.server.WebFilter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One running service, configured by its own application.yaml apart from the addresses. */
class ApplicationTest {
  private static final String PROXIED = "evenkeel.http.requests?tag=route:orders&tag=status:2xx";

  private static final Set<Thread> proxyThreads = ConcurrentHashMap.newKeySet();
  private static final Set<Thread> serverThreads = ConcurrentHashMap.newKeySet();
  private static Upstreams upstreams;
  private static ConfigurableApplicationContext context;
  private static int server;
  private static int proxy;

  @BeforeAll
  static void start() {
    upstreams = new Upstreams();
    upstreams.catalog.answering("the catalog");
    Filter onProxy = exchange -> proxyThreads.add(Thread.currentThread());
    WebFilter onServer =
        (exchange, chain) -> {
          serverThreads.add(Thread.currentThread());
          return chain.filter(exchange);
        };
    context =
        new SpringApplicationBuilder(Application.class)
            .initializers(
                starting -> {
                  starting.getBeanFactory().registerSingleton("onProxy", onProxy);
                  starting.getBeanFactory().registerSingleton("onServer", onServer);
                })
            .run(upstreams.arguments("evenkeel.pools.orders.health-interval=50ms"));
    server = context.getEnvironment().getRequiredProperty("local.server.port", int.class);
    proxy = context.getBean(ProxyServer.class).port();
  }

  @AfterAll
  static void stop() throws IOException {
    UpstreamPool orders = context.getBean(Pools.class).backend("orders").pool();
    context.close();
    upstreams.close();
    assertThat(orders.tryAcquire()).as("a lease from a pool that should have closed").isEmpty();
  }

  private static JsonNode actuator(String path) {
    return JsonMapper.shared().readTree(get(server, "/actuator/" + path).body);
  }

  private static double meter(String nameAndTags) {
    return actuator("metrics/" + nameAndTags).at("/measurements/0/value").asDouble(0);
  }

  @Test
  void theProxyRoutesAndBalances() {
    double proxiedBefore = meter(PROXIED);
    assertThat(List.of(get(proxy, "/orders/1").body, get(proxy, "/orders/1").body))
        .containsExactlyInAnyOrder("a has /orders/1", "b has /orders/1");
    assertThat(get(proxy, "/catalog").body).isEqualTo("the catalog");
    assertThat(get(proxy, "/actuator/health").status()).isEqualTo(404);
    // A request is counted after its response is sent, and another test must not count these two.
    eventually(() -> assertThat(meter(PROXIED)).isEqualTo(proxiedBefore + 2));
  }

  @Test
  void theServiceBalancesItsOwnCalls() {
    assertThat(List.of(get(server, "/summary/7").body, get(server, "/summary/7").body))
        .containsExactlyInAnyOrder("Order 7: a has /orders/7", "Order 7: b has /orders/7");
  }

  @Test
  void theProxyRunsOnTheThreadsOfTheWebServer() {
    get(proxy, "/catalog");

    // Connections take the loops in turn.
    eventually(
        () -> {
          get(server, "/actuator/health/liveness");
          assertThat(serverThreads).containsAll(proxyThreads);
        });
    assertThat(proxyThreads).isNotEmpty();
  }

  @Test
  void healthFollowsTheProbes() {
    String member = "/components/pools/details/orders/" + upstreams.a.upstream();
    assertThat(actuator("health").at("/components/pools/status").asString()).isEqualTo("UP");
    assertThat(actuator("health").at(member).asString()).startsWith("available");

    upstreams.ordersHealthy = false;
    try {
      eventually(() -> assertThat(get(server, "/actuator/health").status()).isEqualTo(503));
      assertThat(actuator("health").at(member).asString()).contains("unhealthy", "503");
      assertThat(get(server, "/actuator/health/readiness").status()).isEqualTo(200);
      assertThat(get(server, "/summary/7").status()).isEqualTo(502);
    } finally {
      upstreams.ordersHealthy = true;
      eventually(
          () -> assertThat(get(server, "/actuator/health").body).doesNotContain("unhealthy"));
    }
    assertThat(get(server, "/actuator/health").status()).isEqualTo(200);
  }

  @Test
  void thePoolsMetersCountTheProxyAndTheRestClientTogether() {
    String leases = "evenkeel.pool.requests?tag=pool:orders&tag=outcome:success";
    double leasesBefore = meter(leases);
    double proxiedBefore = meter(PROXIED);

    Message viaProxy = get(proxy, "/orders/1");
    Message viaClient = get(server, "/summary/1");

    assertThat(List.of(viaProxy.status(), viaClient.status())).containsOnly(200);
    eventually(() -> assertThat(meter(leases)).isEqualTo(leasesBefore + 2));
    eventually(() -> assertThat(meter(PROXIED)).isEqualTo(proxiedBefore + 1));
  }

  /** As Spring's test framework does with a context that it has cached. */
  @Test
  void servesOnAfterAPauseAndARestart() {
    context.pause();
    context.restart();

    assertThat(get(server, "/summary/7").status()).isEqualTo(200);
    assertThat(get(proxy, "/catalog").body).isEqualTo("the catalog");
  }
}
