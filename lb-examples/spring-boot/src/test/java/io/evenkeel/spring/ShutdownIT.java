package io.evenkeel.spring;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.spring.Upstreams.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, ended by SIGTERM. */
class ShutdownIT {
  private final Upstreams upstreams = new Upstreams();
  @TempDir Path folder;
  private Process process;

  @AfterEach
  void close() throws IOException {
    process.destroyForcibly();
    upstreams.close();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  private int portOf(String server) throws IOException {
    return Integer.parseInt(
        log().replaceAll("(?s).*" + server + " started on port (\\d+).*", "$1"));
  }

  private void launch(String... settings) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-jar", "target/lb-spring-boot.jar"));
    command.addAll(List.of(upstreams.arguments(settings)));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> !process.isAlive() || log().contains("Started Application"));
    assertThat(log()).contains("Started Application");
  }

  @Test
  void finishesTheRequestsOfTheProxyAndThenThoseOfTheService() throws Exception {
    // Both pools lead to one origin. It answers the first probe, and after that the test does.
    CompletableFuture<Void> probed = new CompletableFuture<>();
    upstreams.catalog.serving(
        probe -> {
          try (probe) {
            probe.message();
            probe.send(Wire.ok(""));
            probed.complete(null);
          }
        });
    launch(
        "evenkeel.pools.orders.upstreams=" + upstreams.catalog.upstream(),
        "evenkeel.pools.orders.health-interval=1h");
    eventually(() -> assertThat(probed).isDone());
    upstreams.catalog.serving(null);
    int server = portOf("Netty");

    try (Wire idle = Wire.to(portOf("Proxy"));
        Wire proxied = Wire.to(portOf("Proxy"));
        Wire own = Wire.to(server)) {
      assertThat(idle.ask("GET /nowhere").status()).isEqualTo(404);
      proxied.send(Wire.request("GET /catalog"));
      Wire forProxied = upstreams.catalog.accept();
      forProxied.message();
      own.send(Wire.request("GET /summary/7"));
      Wire forOwn = upstreams.catalog.accept();
      forOwn.message();

      process.destroy();

      assertThat(idle.rest()).isEmpty();
      assertThat(get(server, "/actuator/health/readiness").status()).isEqualTo(503);
      forProxied.send(Wire.ok("the catalog"));
      Message last = proxied.message();
      assertThat(last.body).isEqualTo("the catalog");
      assertThat(last.get("connection")).isEqualTo("close");
      proxied.close();

      eventually(() -> assertThat(log()).contains("Commencing graceful shutdown"));
      forOwn.send(Wire.ok("shipped"));
      assertThat(own.message().body).isEqualTo("Order 7: shipped");
    }
    assertThat(Waits.exitCode(process)).isEqualTo(143);
    assertThat(log()).doesNotContain(" WARN ", " ERROR ", "Exception");
  }
}
