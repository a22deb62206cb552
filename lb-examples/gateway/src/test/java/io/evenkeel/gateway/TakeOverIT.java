package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class TakeOverIT {
  private static final int MOST_REQUESTS = 500_000;

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private final int port = ((InetSocketAddress) rig.refusing().address()).getPort();
  private final Origin serving =
      rig.origin()
          .answering(
              request ->
                  request.target().equals("/socket")
                      ? head("HTTP/1.1 101 Switching", "Connection: upgrade", "Upgrade: websocket")
                      : Wire.ok("serving"));
  private final Origin drained = rig.origin().answering("drained");
  private final AtomicBoolean loading = new AtomicBoolean(true);
  private final AtomicInteger answered = new AtomicInteger();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  private void configure(String moreListeners) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        handover-socket: handover.sock
        admin: {bind: "127.0.0.1:0"}
        shutdown-delay: 1h
        shutdown-grace: 3s
        pools: {app: {upstreams: ["%s", "%s"]}}
        listeners: [{bind: "127.0.0.1:%d", pool: app}, %s]
        """
            .formatted(serving.upstream(), drained.upstream(), port, moreListeners));
  }

  private Child launch(String flags) throws IOException {
    return rig.own(Child.gateway(folder, ("-f gateway.yaml --threads 1 " + flags).split(" ", 0)));
  }

  private Child first() throws IOException {
    Child gateway = launch("--take-over");
    Waits.onceStarted(() -> assertThat(folder.resolve("handover.sock")).exists());
    assertThat(admin(gateway, "POST /drain?pool=app&address=" + drained.upstream()).status())
        .isEqualTo(200);
    return gateway;
  }

  private static Message admin(Child gateway, String request) {
    try (Wire wire = Wire.to(gateway.adminPort())) {
      return wire.send(head(request + " HTTP/1.1", "Host: 127.0.0.1")).message();
    }
  }

  private CompletableFuture<Boolean> load(boolean keepAlive) {
    return Waits.inBackground(
        () -> {
          while (loading.get() && answered.get() + failures.size() < MOST_REQUESTS) {
            try (Wire client = Wire.to(port)) {
              Message answer;
              do {
                answer = keepAlive ? client.ask("GET /") : client.ask("GET /", "Connection: close");
                answered.incrementAndGet();
                if (!answer.body.equals("serving")) {
                  failures.add(answer.start + " " + answer.body);
                }
              } while (loading.get() && !"close".equals(answer.get("connection")));
            } catch (RuntimeException failure) {
              failures.add(failure.toString());
            }
            if (failures.size() > 10) {
              loading.set(false);
            }
          }
          return true;
        });
  }

  @Test
  void noRequestFailsWhileGatewaysWithAndWithoutWorkersReplaceEachOther() throws Exception {
    configure("");
    Child old = first();
    int adminPort = old.adminPort();
    List<CompletableFuture<Boolean>> clients = List.of(load(true), load(false));
    try {
      for (String flags : List.of("--workers 2", "--workers 1", "")) {
        Child next = launch("--take-over " + flags);
        Waits.onceStarted(() -> assertThat(next.output()).contains("Took over"));
        assertThat(old.exitCode()).isZero();
        int before = answered.get();
        eventually(() -> assertThat(answered.get() > before + 50 || !loading.get()).isTrue());
        assertThat(next.adminPort()).isEqualTo(adminPort);
        assertThat(admin(next, "GET /status").body).contains("draining");
        old = next;
      }
    } finally {
      loading.set(false);
      clients.forEach(Waits::get);
    }
    assertThat(failures).isEmpty();
  }

  @Test
  void aFailedStartChangesNothingAndAGoodOneKeepsTunnelsAndSocketFiles() throws Exception {
    Path file = folder.resolve("app.sock");
    String unix = "{bind: 'unix:" + file + "', pool: app}";
    configure(unix);
    Child old = first();
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve("handover.sock"))))
        .isEqualTo("rw-------");
    Wire tunnel =
        rig.connect(port)
            .send(Wire.request("GET /socket", "Connection: upgrade", "Upgrade: websocket"));
    assertThat(tunnel.readHead().status()).isEqualTo(101);

    assertThat(launch("").exitCode()).as("without the flag").isOne();
    configure(unix + ", {bind: '" + serving.upstream() + "', pool: app}");
    assertThat(launch("--take-over").exitCode()).as("with a port that is in use").isOne();
    eventually(() -> assertThat(old.output()).contains("Not taken over"));
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("serving");

    configure(unix);
    Child next = launch("--take-over");
    Waits.onceStarted(() -> assertThat(next.output()).contains("Took over"));
    assertThat(tunnel.send(Wire.request("GET /")).message().body).isEqualTo("serving");
    assertThat(old.exitCode()).isZero();
    try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(file))) {
      client.write(UTF_8.encode(Wire.request("GET /", "Connection: close")));
      assertThat(new String(Channels.newInputStream(client).readAllBytes(), UTF_8))
          .endsWith("serving");
    }
  }
}
