package io.evenkeel.integrations;

import static io.evenkeel.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.contract.Behaviour;
import io.evenkeel.contract.HttpTestServer;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.jdk.Probes;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProbesTest {
  private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
  private HttpTestServer server = new HttpTestServer();
  private UpstreamPool pool;

  @AfterEach
  void close() {
    pool.close();
    server.stop();
    timers.shutdownNow();
  }

  private void probe(HealthChecker checker) {
    HealthCheck check =
        HealthCheck.builder()
            .interval(Duration.ofMillis(20))
            .timeout(Duration.ofMillis(300))
            .build(checker);
    pool =
        UpstreamPool.builder("orders")
            .upstreams(List.of(server.upstream()))
            .scheduler(timers)
            .healthCheck(check)
            .build();
    pool.ready().toCompletableFuture().join();
  }

  private void awaitHealthy() {
    eventually(() -> assertThat(pool.members().get(0).isUsable()).isTrue());
  }

  private void awaitUnhealthy(String reason) {
    eventually(() -> assertThat(pool.members().get(0).reason()).contains(reason));
    eventually(() -> assertThat(pool.members().get(0).isUsable()).isFalse());
  }

  @Test
  void tcpFollowsThePort() throws Exception {
    server.start();
    probe(Probes.tcp());
    awaitHealthy();
    server.stop();
    awaitUnhealthy("refused");
    server.start();
    awaitHealthy();
  }

  @Test
  void httpFollowsTheStatusAndReadsNoBody() throws Exception {
    server.start();
    probe(Probes.http(HttpClient.newHttpClient(), URI.create("http://orders/health?deep")));
    awaitHealthy();
    assertThat(server.lastRequest).startsWith("GET /health?deep ");
    server.behaviour = Behaviour.REFUSE;
    awaitUnhealthy("status 503");
    server.behaviour = Behaviour.STALL;
    awaitHealthy();
    server.behaviour = Behaviour.FREEZE;
    awaitUnhealthy("");
  }

  @Test
  void httpsVerifiesTheUrisHost() throws Exception {
    Certificates certificates = new Certificates();
    server = certificates.serverFor("orders.test");
    HttpClient http = HttpClient.newBuilder().sslContext(certificates.trusting()).build();
    probe(Probes.http(http, URI.create("https://orders.test/")));
    awaitHealthy();
    pool.close();
    probe(Probes.http(http, URI.create("https://payments.test/")));
    awaitUnhealthy("payments.test");
  }
}
