package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jar, as an operator runs it. */
class GatewayIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private Child gateway(String name, String configuration) throws IOException {
    Files.writeString(folder.resolve(name), configuration);
    return rig.own(Child.gateway(folder, "-f", name, "--threads", "2"));
  }

  private Message admin(Child gateway, String target) {
    return rig.connect(gateway.adminPort())
        .send(head("GET " + target + " HTTP/1.1", "Host: 127.0.0.1"))
        .message();
  }

  @Test
  void itReportsHealthAndDrainsOnSigterm() throws IOException {
    Origin origin = rig.origin();
    Origin probed = rig.origin().answering("well");
    Child gateway =
        gateway(
            "gateway.yaml",
            """
            listeners: [{bind: "127.0.0.1:0", pool: app}]
            pools:
              app: {upstreams: ["%s"], health-check: {path: /, port: %d}}
              'say "down"': {upstreams: ["%s"], health-check: {}}
            admin: {bind: "127.0.0.1:0"}
            """
                .formatted(origin.upstream(), probed.port(), rig.refusing()));
    eventually(() -> assertThat(admin(gateway, "/ready").status()).isEqualTo(200));
    Wire client = rig.connect(gateway.listenerPort()).send(request("GET /"));
    Wire far = origin.accept();
    far.message();
    assertThat(admin(gateway, "/status").body)
        .contains("{\"address\":\"" + origin.upstream() + "\",\"available\":true,\"inFlight\":1,")
        .contains("\"say \\\"down\\\"\"", "\"available\":false");

    gateway.terminate();
    eventually(() -> assertThat(admin(gateway, "/ready").status()).isEqualTo(503));
    far.send(ok("finished"));
    assertThat(client.message().body).isEqualTo("finished");
    assertThat(gateway.exitCode()).isZero();
    assertThat(gateway.output())
        .contains(
            "Transport " + Transport.best(),
            "is available: passed a probe",
            "is unhealthy: failed a probe",
            "Stopped");
  }

  @Test
  void aPortInUseIsOneMessageWithItsLine() throws IOException {
    Upstream taken = rig.origin().upstream();
    Child gateway =
        gateway(
            "gateway.yaml",
            "pools: {app: {upstreams: ['%s']}}\nlisteners: [{bind: '%1$s', pool: app}]"
                .formatted(taken));
    assertThat(gateway.exitCode()).isOne();
    assertThat(gateway.output())
        .isEqualToIgnoringNewLines(
            "gateway.yaml:2: cannot listen on " + taken + ": Address already in use");
  }

  @Test
  void theDemoSpreadsRequestsOverThreeOrigins() throws IOException {
    Child demo = rig.own(Child.gateway(folder, "demo", "--port", "0", "--transport", "nio"));
    // Several at once: a lone client finds the slow origin idle again after each answer from it.
    List<Wire> clients = Stream.generate(() -> rig.connect(demo.listenerPort())).limit(9).toList();
    eventually(() -> assertThat(admin(demo, "/ready").status()).isEqualTo(200));
    Set<String> bodies = new HashSet<>();
    eventually(
        () -> {
          clients.forEach(client -> client.send(request("GET /")));
          clients.forEach(client -> bodies.add(client.message().body));
          assertThat(bodies).hasSize(3).allMatch(body -> body.startsWith("Hello from"));
        });
    eventually(() -> assertThat(demo.output()).contains("Transport nio", "curl http://127.0.0.1:"));
    assertThat(rig.connect(demo.port(":(\\d+)/-/stages")).ask("GET /-/stages").body)
        .containsPattern("\"handle\": .*\"threads\": [1-9]");
  }

  @ParameterizedTest
  @CsvSource({"pause, hedgesWon", "overload, shed"})
  void theDemoShowsTheFeaturesAtWorkInOnePoolOnly(String fault, String figure) throws IOException {
    Child demo = rig.own(Child.gateway(folder, "demo", fault, "--port", "0"));
    Waits.onceStarted(
        () ->
            assertThat(admin(demo, "/status").body)
                .containsPattern(
                    "(?s)\"default\".*\"%s\":0.*\"adaptive\".*\"%1$s\":[1-9]".formatted(figure)));
    eventually(() -> assertThat(demo.output()).containsPattern("served.*slowest.*served.*slowest"));
  }

  @Test
  void theOriginCommandServesAFolderBehindAGatewayWithWarmConnections() throws IOException {
    Path root = Files.createDirectory(folder.resolve("www"));
    Files.writeString(root.resolve("home.html"), "at home");
    int port =
        rig.own(Child.gateway(folder, "origin", "--port", "0", "--root", "www", "--handlers", "1"))
            .listenerPort();
    Child gateway =
        gateway(
            "gateway.yaml",
            """
            listeners: [{bind: "127.0.0.1:0", pool: app}]
            pools: {app: {upstreams: ["127.0.0.1:%d"], warm-connections: 20}}
            """
                .formatted(port));
    Wire direct = rig.connect(port);
    eventually(() -> assertThat(direct.ask("GET /-/stages").body).contains("\"connections\": 21,"));
    assertThat(rig.connect(gateway.listenerPort()).ask("GET /").body).isEqualTo("at home");
  }

  @Test
  void aSpringsnailFileSurvivesTheLossOfAnOrigin() throws IOException {
    assumeTrue(Child.isInstalled("python3") && Child.isInstalled("curl"), "needs python3 and curl");
    StringBuilder file = new StringBuilder("Listen 127.0.0.1:0\n");
    List<Child> origins = new ArrayList<>();
    for (String name : List.of("a", "b")) {
      Path root = Files.createDirectory(folder.resolve(name));
      Files.writeString(root.resolve("index.html"), name);
      Child origin =
          rig.own(
              new Child(
                  root, List.of("python3", "-u", "-m", "http.server", "-b", "127.0.0.1", "0")));
      origins.add(origin);
      file.append(
          "<logical_host>\n<name>127.0.0.1</name>\n<port>%d</port> // origin\n<conns>2</conns>\n</logical_host>\n"
              .formatted(origin.port("port (\\d+) ")));
    }
    Child gateway = gateway("config.xml", file.toString());
    assertThat(curl(gateway, 10)).containsOnly("a", "b");
    origins.get(0).close();
    assertThat(curl(gateway, 30)).containsOnly("b");
    assertThat(gateway.output()).contains("with 2 warm connections");
  }

  private List<String> curl(Child gateway, int times) throws IOException {
    List<String> answers = new ArrayList<>();
    String url = "http://127.0.0.1:" + gateway.listenerPort();
    for (int time = 0; time < times; time++) {
      try (Child curl = new Child(folder, List.of("curl", "-q", "-sS", "--noproxy", "*", url))) {
        curl.exitCode();
        answers.add(curl.output());
      }
    }
    return answers;
  }
}
