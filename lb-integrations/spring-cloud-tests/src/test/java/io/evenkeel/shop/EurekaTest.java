package io.evenkeel.shop;

import static io.evenkeel.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.contract.HttpTestServer;
import io.evenkeel.contract.TestServer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.springcloud.ServicePools;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestTemplate;

/**
 * The application finds its members in a real Eureka server, which runs as a process of its own.
 */
@SuppressWarnings("removal") // many applications still use RestTemplate
class EurekaTest {
  @TempDir Path folder;

  private final List<HttpTestServer> servers = List.of(new HttpTestServer(), new HttpTestServer());
  private Process eureka;
  private String registry;

  @BeforeEach
  void start() throws IOException {
    for (HttpTestServer server : servers) {
      server.start();
    }
    Path log = folder.resolve("eureka.log");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    eureka =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "../eureka-server/target/lb-eureka-server.jar")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await()
        .atMost(Duration.ofSeconds(90))
        .untilAsserted(() -> assertThat(log).content().contains("Tomcat started on port"));
    String port =
        Pattern.compile("started on port (\\d+)")
            .matcher(Files.readString(log))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    registry = "http://127.0.0.1:" + port + "/eureka/";
  }

  @AfterEach
  void stop() throws InterruptedException {
    servers.forEach(HttpTestServer::stop);
    eureka.destroyForcibly().waitFor();
  }

  private int tell(String method, String path, String json) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(registry + path))
            .header("Content-Type", "application/json")
            .method(method, BodyPublishers.ofString(json))
            .build();
    return Shop.HTTP.send(request, BodyHandlers.discarding()).statusCode();
  }

  private void register(TestServer server) throws Exception {
    String instance =
        """
        {"instance": {"instanceId": "%s", "app": "ORDERS", "vipAddress": "orders", "status": "UP",
          "hostName": "%2$s", "ipAddr": "%2$s", "port": {"$": %3$d, "@enabled": true},
          "dataCenterInfo": {"@class": "com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo", "name": "MyOwn"}}}
        """;
    assertThat(
            tell(
                "POST",
                "apps/ORDERS",
                instance.formatted(server.name(), TestServer.HOST, server.port())))
        .isEqualTo(204);
  }

  @Test
  void instancesJoinAndLeave() throws Exception {
    register(servers.get(0));
    try (ConfigurableApplicationContext application =
        Shop.start(
            "eureka.client.enabled=true",
            "eureka.client.register-with-eureka=false",
            "eureka.client.service-url.defaultZone=" + registry,
            "eureka.client.registry-fetch-interval-seconds=1",
            "spring.cloud.loadbalancer.cache.ttl=100ms")) {
      RestTemplate http = application.getBean("patientTemplate", RestTemplate.class);
      assertThat(http.getForObject("http://orders/", String.class))
          .isEqualTo(servers.get(0).name());
      UpstreamPool pool = application.getBean(ServicePools.class).byService().get("orders");

      register(servers.get(1));
      eventually(
          () ->
              assertThat(http.getForObject("http://orders/", String.class))
                  .isEqualTo(servers.get(1).name()));

      assertThat(tell("DELETE", "apps/ORDERS/" + servers.get(0).name(), "")).isEqualTo(200);
      eventually(
          () -> {
            http.getForObject("http://orders/", String.class);
            assertThat(pool.members())
                .extracting(Member::upstream)
                .containsExactly(servers.get(1).upstream());
          });
    }
  }
}
