package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The memory budget of the packaged gateway, in a JVM whose lower limit is 64 MiB. */
class MemoryIT {
  private static final List<String> FLAGS =
      List.of("-Xmx96m", "-XX:MaxDirectMemorySize=64m", "-XX:TieredStopAtLevel=1");
  private static final String TOO_LARGE =
      "gateway.yaml:4: 'memory' is 33MiB, but this JVM allows at most 32MiB";

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  /** The rig holds it without listening, so nobody else is given it, yet a listener may bind it. */
  private final int port = ((InetSocketAddress) rig.refusing().address()).getPort();

  private Child gateway;

  private void configure(String more) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:%d", filters: [respond]}]
        pools: {}
        admin: {bind: "127.0.0.1:0"}
        %s
        """
            .formatted(port, more));
  }

  private void launch(String more, String flags) throws IOException {
    configure(more);
    gateway = rig.own(Child.gateway(folder, FLAGS, ("-f gateway.yaml " + flags).split(" ", -1)));
  }

  private void start(String more, String flags) throws IOException {
    launch(more, flags);
    Waits.onceStarted(() -> assertThat(admin("GET /ready").status()).isEqualTo(200));
  }

  private Message admin(String request) {
    try (Wire wire = Wire.to(gateway.adminPort())) {
      return wire.send(head(request + " HTTP/1.1", "Host: 127.0.0.1")).message();
    }
  }

  private Message reload(String more) throws IOException {
    configure(more);
    return admin("POST /reload");
  }

  /** Each process's limit, as its meter reports it. */
  private Stream<Double> limitsInMebibytes() {
    return admin("GET /metrics")
        .body
        .lines()
        .filter(line -> line.startsWith("evenkeel_memory_limit_bytes{"))
        .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))) / (1 << 20));
  }

  @Test
  void theBudgetFollowsEachReloadThatSucceeds() throws IOException {
    start("memory: 8MiB", "--threads=1");
    assertThat(limitsInMebibytes()).containsExactly(8.0);
    assertThat(reload("memory: 32MiB").status()).isEqualTo(200);
    assertThat(limitsInMebibytes()).containsExactly(32.0);

    assertThat(reload("memory: 33MiB").body).startsWith(TOO_LARGE);
    assertThat(reload("memory: 4MiB\naccess-log: no/such/folder").status()).isEqualTo(400);
    assertThat(limitsInMebibytes()).containsExactly(32.0);

    assertThat(reload("").status()).isEqualTo(200);
    assertThat(limitsInMebibytes()).containsExactly(16.0);
    Waits.eventually(
        () ->
            assertThat(gateway.output())
                .contains("Memory budget 8MiB", "Memory budget 16MiB, from the JVM's limits"));
  }

  @Test
  void eachWorkerHasTheWholeBudget() throws IOException {
    start("memory: 8MiB", "--threads=1 --workers=2");
    // A worker that is slow to answer is left out of the page.
    Waits.eventually(() -> assertThat(limitsInMebibytes()).containsExactly(8.0, 8.0));
    assertThat(reload("memory: 33MiB").body).startsWith(TOO_LARGE);
    assertThat(reload("memory: 4MiB").status()).isEqualTo(200);
    Waits.eventually(() -> assertThat(limitsInMebibytes()).containsExactly(4.0, 4.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=1", "--workers=2"})
  void aBudgetThatTheJvmCannotHoldStopsTheStart(String flags) throws IOException {
    launch("memory: 33MiB", flags);
    assertThat(gateway.exitCode()).isEqualTo(2);
    assertThat(gateway.output()).hasLineCount(1).startsWith(TOO_LARGE).contains("-Xmx");
  }

  @Test
  void aListenerWithoutALimitHoldsAClientForEachEightKibibytes() throws IOException {
    start("memory: 1MiB", "--threads=1");
    List<Wire> clients = new ArrayList<>();
    while (clients.size() < 128) {
      clients.add(rig.connect(port));
      assertThat(clients.get(clients.size() - 1).ask("GET /").status()).isEqualTo(200);
    }
    clients.forEach(client -> assertThat(client.ask("GET /").status()).isEqualTo(200));

    assertThat(rig.connect(port).ask("GET /").status()).isEqualTo(200);
    assertThat(clients.get(0).rest()).as("the longest idle client has made room").isEmpty();
    assertThat(clients.get(1).ask("GET /").status()).isEqualTo(200);
  }
}
