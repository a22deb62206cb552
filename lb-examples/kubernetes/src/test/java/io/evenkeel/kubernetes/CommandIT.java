package io.evenkeel.kubernetes;

import static io.evenkeel.kubernetes.Slices.inZone;
import static io.evenkeel.kubernetes.Slices.port;
import static io.evenkeel.kubernetes.Slices.slice;
import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, between a client, the mock server and origins. */
class CommandIT {
  private final StoringApi api = new StoringApi();
  private final MockCluster cluster = new MockCluster(api);
  @TempDir Path folder;
  private Process process;

  @AfterEach
  void close() {
    process.destroyForcibly();
    cluster.close();
  }

  private void launch(String arguments) throws IOException {
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            clusters: [{name: mock, cluster: {server: "%s"}}]
            contexts: [{name: mock, context: {cluster: mock}}]
            current-context: mock
            """
                .formatted(cluster.url));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-jar", "target/lb-kubernetes.jar"));
    command.addAll(List.of((arguments + " --listen-port 0").split(" ", -1)));
    ProcessBuilder builder = new ProcessBuilder(command);
    // Nothing of the machine's may lead the client to a real cluster.
    builder.environment().clear();
    builder.environment().put("KUBECONFIG", kubeconfig.toString());
    process =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  private Wire connect() throws IOException {
    Waits.onceStarted(() -> assertThat(log()).containsPattern("Listening on .* with"));
    return Wire.to(Integer.parseInt(log().replaceAll("(?s).*Listening on [^:]*:(\\d+).*", "$1")));
  }

  private static EndpointSlice sliceOf(String zone, Origin origin) {
    return slice(zone, List.of(port("http", origin.port())), inZone(zone, "127.0.0.1"));
  }

  @Test
  void proxiesToItsZoneThenToAnotherAndFinishesARequestWhenTerminated() throws Exception {
    try (Origin east = Origin.on("127.0.0.1", 0).answering("east");
        Origin west = Origin.on("127.0.0.1", 0)) {
      cluster.put(sliceOf("east", east));
      cluster.put(sliceOf("west", west));
      launch("shop orders --port-name http --zone west");

      try (Wire slow = connect();
          Wire quick = connect()) {
        slow.send(Wire.request("GET /slow"));
        Wire held = west.accept();
        assertThat(held.message().target()).isEqualTo("/slow");
        west.answering("west");
        assertThat(quick.ask("GET /").body).isEqualTo("west");

        Waits.get(api.watched);
        cluster.client.resource(sliceOf("west", west)).delete();
        eventually(() -> assertThat(quick.ask("GET /").body).isEqualTo("east"));

        process.destroy();
        assertThat(quick.rest()).isEmpty();
        held.send(Wire.ok("finished"));
        assertThat(slow.message().body).isEqualTo("finished");
      }
      assertThat(Waits.exitCode(process)).isEqualTo(143);
    }
  }

  @Test
  void namesThePortsThatThereAreWhenGivenAnother() throws Exception {
    cluster.put(slice("a"));
    launch("shop orders --port-name web");

    try (Wire client = connect()) {
      assertThat(client.ask("GET /").status()).isEqualTo(503);
    }
    assertThat(log())
        .contains("service shop/orders has no port web (TCP, IPv4), only http (TCP, IPv4)");
  }

  @Test
  void refusesABadName() throws Exception {
    launch("shop Orders");

    assertThat(Waits.exitCode(process)).isOne();
    assertThat(log()).contains("the name of a service", "\"Orders\"").hasLineCount(1);
  }
}
