package io.evenkeel.shop;

import static io.evenkeel.contract.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.contract.Behaviour;
import io.evenkeel.contract.HttpTestServer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.springcloud.ServicePools;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cloud.client.loadbalancer.LoadBalancerClient;
import org.springframework.cloud.loadbalancer.core.RoundRobinLoadBalancer;
import org.springframework.cloud.loadbalancer.support.LoadBalancerClientFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

class SettingsTest {
  private static ConfigurableApplicationContext application;

  private final List<HttpTestServer> servers = List.of(new HttpTestServer(), new HttpTestServer());
  private String service;

  @BeforeAll
  static void startTheApplication() {
    application =
        Shop.start(
            "spring.cloud.loadbalancer.cache.enabled=false",
            "evenkeel.defaults.max-in-flight=2",
            "evenkeel.services.NARROW.max-in-flight=1",
            "evenkeel.services.NARROW.queue-size=0");
  }

  @AfterAll
  static void stopIt() {
    application.close();
  }

  @BeforeEach
  void startTheServers() throws IOException {
    for (HttpTestServer server : servers) {
      server.start();
    }
    service = Shop.addService(servers, pool -> {});
  }

  @AfterEach
  void stopThem() {
    servers.forEach(HttpTestServer::stop);
  }

  private static Mono<String> get(ConfigurableApplicationContext from, String service) {
    return from.getBean("balancedWebClient", WebClient.Builder.class)
        .build()
        .get()
        .uri("http://" + service)
        .retrieve()
        .bodyToMono(String.class);
  }

  private static UpstreamPool pool(String service) {
    return application.getBean(ServicePools.class).byService().get(service);
  }

  private int callsReceived() {
    return servers.stream().mapToInt(server -> server.calls.get()).sum();
  }

  @Test
  void aServicesSettingsOverrideTheDefaults() {
    Shop.list("narrow", servers);
    servers.forEach(server -> server.behaviour = Behaviour.FREEZE);
    List<CompletableFuture<String>> held =
        Stream.generate(() -> get(application, "narrow").toFuture()).limit(2).toList();
    eventually(() -> assertThat(callsReceived()).isEqualTo(2));

    assertThatThrownBy(() -> get(application, "narrow").block()).hasMessageContaining("503");
    held.forEach(call -> call.cancel(true));
  }

  @Test
  void aCallWaitsInTheQueueAndMayBeCancelledThere() {
    Shop.list(service, servers.subList(0, 1));
    servers.get(0).behaviour = Behaviour.FREEZE;
    List<CompletableFuture<String>> held =
        Stream.generate(() -> get(application, service).toFuture()).limit(2).toList();
    eventually(() -> assertThat(callsReceived()).isEqualTo(2));
    servers.get(0).behaviour = Behaviour.ANSWER;

    get(application, service).toFuture().cancel(true);
    CompletableFuture<String> waiting = get(application, service).toFuture();
    held.forEach(call -> call.cancel(true));

    assertThat(waiting.join()).isEqualTo(servers.get(0).name());
    eventually(() -> assertThat(pool(service).members().get(0).inFlight()).isZero());
  }

  @Test
  void theMembersFollowTheRegistry() {
    for (HttpTestServer server : servers) {
      Shop.list(service, List.of(server));
      assertThat(get(application, service).block()).isEqualTo(server.name());
      assertThat(pool(service).members())
          .extracting(Member::upstream)
          .containsExactly(server.upstream());
    }
    Shop.list(service, List.of());
    assertThatThrownBy(() -> get(application, service).block()).hasMessageContaining("503");
  }

  @Test
  void aBareChoiceTakesTurnsAndHoldsNothing() {
    LoadBalancerClient balancer = application.getBean(LoadBalancerClient.class);
    assertThat(Stream.generate(() -> balancer.choose(service).getPort()).limit(10))
        .containsOnly(servers.get(0).port(), servers.get(1).port());
    eventually(
        () -> assertThat(pool(service).members()).allMatch(member -> member.inFlight() == 0));
  }

  @Test
  void metersAndTheActuatorShowThePool() throws Exception {
    get(application, service).block();

    MeterRegistry meters = application.getBean(MeterRegistry.class);
    eventually(
        () ->
            assertThat(
                    meters
                        .get("evenkeel.pool.requests")
                        .tags("pool", service, "outcome", "success")
                        .functionCounter()
                        .count())
                .isOne());
    String view =
        Shop.HTTP
            .send(
                HttpRequest.newBuilder(Shop.uri(application, "/actuator/evenkeel")).build(),
                BodyHandlers.ofString())
            .body();
    assertThat(view).contains(service, servers.get(0).upstream().authority(), "\"inFlight\":0");
  }

  @Test
  void onePropertyBringsRoundRobinBack() {
    try (ConfigurableApplicationContext off = Shop.start("evenkeel.enabled=false")) {
      assertThat(get(off, service).block()).startsWith("server-");
      assertThat(off.getBean(LoadBalancerClientFactory.class).getInstance(service))
          .isInstanceOf(RoundRobinLoadBalancer.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"evenkeel.defaults.balancr", "evenkeel.services.orders.balancr"})
  void anUnknownKeyStopsTheStart(String key) {
    assertThatThrownBy(() -> Shop.start(key + "=adaptive")).hasStackTraceContaining(key);
  }

  @Test
  void theGatewaysRetryGoesToAnotherMemberThoughThatIsBusier() throws Exception {
    Shop.list("retried", servers.subList(0, 1));
    servers.get(0).behaviour = Behaviour.FREEZE;
    CompletableFuture<String> held = get(application, "retried").toFuture();
    eventually(() -> assertThat(callsReceived()).isOne());
    servers.get(0).behaviour = Behaviour.ANSWER;
    servers.get(1).behaviour = Behaviour.REFUSE;
    Shop.list("retried", servers);

    assertThat(
            Shop.HTTP
                .send(
                    HttpRequest.newBuilder(Shop.uri(application, "/retried")).build(),
                    BodyHandlers.ofString())
                .body())
        .isEqualTo(servers.get(0).name());
    assertThat(servers.get(1).calls).hasValue(1);
    held.cancel(true);
  }

  @Test
  void aWrongValueStopsTheStart() {
    assertThatThrownBy(() -> Shop.start("evenkeel.services.orders.balancer=fastest"))
        .hasStackTraceContaining("evenkeel.services.orders")
        .hasStackTraceContaining("fastest");
  }

  @Test
  void idesGetMetadata() throws IOException {
    List<String> files = new ArrayList<>();
    for (URL file :
        Collections.list(
            getClass()
                .getClassLoader()
                .getResources("META-INF/spring-configuration-metadata.json"))) {
      try (InputStream json = file.openStream()) {
        files.add(new String(json.readAllBytes(), UTF_8));
      }
    }
    assertThat(files)
        .anyMatch(
            json ->
                json.contains("evenkeel.defaults.max-in-flight")
                    && json.contains("The most calls"));
  }
}
