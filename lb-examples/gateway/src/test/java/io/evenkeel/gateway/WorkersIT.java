package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardSocketOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar with {@code --workers}. Processes are slow to start, so each test is a story.
 */
@EnabledOnOs(OS.LINUX)
class WorkersIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private String moreKeys = "access-log: access.jsonl";

  /** The rig holds it without listening, so nobody else is given it, yet a listener may bind it. */
  private int freePort() {
    return ((InetSocketAddress) rig.refusing().address()).getPort();
  }

  private void configure(List<Integer> ports, Origin... origins) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        "admin: {bind: '127.0.0.1:0'}\npools: {app: {upstreams: [%s]}}\nlisteners:\n%s%s"
            .formatted(
                Stream.of(origins).map(it -> "'" + it.upstream() + "'").collect(joining(",")),
                ports.stream()
                    .map("- {bind: '127.0.0.1:%d', pool: app}\n"::formatted)
                    .collect(joining()),
                moreKeys));
  }

  private Child launch(String... flags) throws IOException {
    Stream<String> usual = Stream.of("-f", "gateway.yaml", "--workers", "2", "--threads", "1");
    return rig.own(
        Child.gateway(folder, Stream.concat(usual, Stream.of(flags)).toArray(String[]::new)));
  }

  private Child ready(Child gateway) {
    Waits.onceStarted(() -> assertThat(admin(gateway, "GET /ready").status()).isEqualTo(200));
    return gateway;
  }

  private static Message admin(Child gateway, String request) {
    try (Wire wire = Wire.to(gateway.adminPort())) {
      return wire.send(head(request + " HTTP/1.1", "Host: 127.0.0.1")).message();
    }
  }

  /** Over enough connections to reach both workers. */
  private static List<String> answers(int port) {
    List<String> bodies = new ArrayList<>();
    while (bodies.size() < 30) {
      try (Wire client = Wire.to(port)) {
        bodies.add(client.ask("GET /").body);
      }
    }
    return bodies;
  }

  private static void assertClosed(int port) {
    assertThatThrownBy(() -> Wire.to(port).close()).hasMessage("Connection refused");
  }

  private void signal(String name, Stream<ProcessHandle> processes) throws IOException {
    String ids = processes.map(it -> String.valueOf(it.pid())).collect(joining(" "));
    try (Child kill = new Child(folder, List.of("sh", "-c", "kill -" + name + " " + ids))) {
      assertThat(kill.exitCode()).isZero();
    }
  }

  @Test
  void reloadsAreAllOrNothingAndAReplacementRunsWhatIsInForce() throws IOException {
    Origin a = rig.origin().answering("a");
    Origin b = rig.origin().answering("b");
    int first = freePort();
    int second = freePort();
    configure(List.of(first), a);
    Child gateway = ready(launch());
    assertThat(answers(first)).containsOnly("a");
    eventually(() -> assertThat(admin(gateway, "GET /status").body).contains("\"requests\":30,"));

    ServerSocket stranger = rig.own(new ServerSocket());
    stranger.setOption(StandardSocketOptions.SO_REUSEPORT, true);
    stranger.bind(new InetSocketAddress("127.0.0.1", 0));
    configure(List.of(second, stranger.getLocalPort()), b);
    assertThat(admin(gateway, "POST /reload").body)
        .startsWith("gateway.yaml:5: cannot listen on")
        .contains("already in use");
    assertThat(answers(first)).containsOnly("a");
    assertClosed(second);

    configure(List.of(second), a, b);
    signal("HUP", Stream.concat(gateway.handle().children(), Stream.of(gateway.handle())));
    eventually(() -> assertThat(gateway.output()).contains("Reloaded all workers"));
    assertThat(answers(second)).containsOnly("a", "b");
    assertClosed(first);

    String upstream = "?pool=app&address=" + a.upstream();
    assertThat(admin(gateway, "POST /drain?pool=app&address=x:1").status()).isEqualTo(404);
    assertThat(admin(gateway, "POST /drain" + upstream).status()).isEqualTo(200);
    assertThat(answers(second)).containsOnly("b");

    Files.writeString(folder.resolve("gateway.yaml"), "nonsense: 1");
    Files.move(folder.resolve("access.jsonl"), folder.resolve("rotated"));
    assertThat(admin(gateway, "POST /reload").status()).isEqualTo(400);
    assertThat(folder.resolve("access.jsonl")).as("reopened all the same").exists();
    for (String created : List.of("rotated", "access.jsonl")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve(created)))
          .containsOnly(OWNER_READ, OWNER_WRITE);
    }
    gateway.handle().children().toList().forEach(ProcessHandle::destroyForcibly);
    Waits.onceStarted(
        () ->
            assertThat(gateway.output().lines().filter(line -> line.contains("is process")))
                .hasSize(4));
    assertThat(answers(second)).containsOnly("b");
    assertThat(admin(gateway, "POST /restore" + upstream).status()).isEqualTo(200);
    assertThat(answers(second)).containsOnly("a", "b");

    List<ProcessHandle> workers = gateway.handle().children().toList();
    workers.forEach(worker -> rig.<AutoCloseable>own(worker::destroyForcibly));
    assertThat(workers)
        .hasSize(2)
        .allSatisfy(
            it ->
                assertThat(it.info().commandLine().orElseThrow())
                    .contains("-XX:TieredStopAtLevel=1"));
    gateway.handle().destroyForcibly();
    // A dead process that nobody has reaped counts as alive, but has no command.
    eventually(() -> assertThat(workers).allMatch(it -> it.info().command().isEmpty()));
    assertClosed(second);
  }

  @Test
  void aSignalToEveryProcessDrainsOnce() throws IOException {
    Origin origin = rig.origin();
    int port = freePort();
    moreKeys = "log-format: json";
    configure(List.of(port), origin);
    Child gateway = ready(launch("--transport", "nio"));
    Child rival = launch();
    assertThat(rival.exitCode()).isOne();
    assertThat(rival.output())
        .isEqualToIgnoringNewLines(
            "gateway.yaml:4: cannot listen on 127.0.0.1:" + port + ": Address already in use");

    Wire client = rig.connect(port).send(request("GET /"));
    Wire far = origin.accept();
    far.message();
    List<ProcessHandle> workers = gateway.handle().children().toList();
    signal("INT", workers.stream());
    signal("TERM", Stream.concat(Stream.of(gateway.handle()), workers.stream()));
    eventually(() -> assertThat(admin(gateway, "GET /ready").status()).isEqualTo(503));
    eventually(() -> assertThat(gateway.handle().children()).hasSize(1)); // the idle one has left
    far.send(ok("finished"));
    assertThat(client.message().body).isEqualTo("finished");
    assertThat(gateway.exitCode()).isZero();
    assertThat(workers).hasSize(2).noneMatch(ProcessHandle::isAlive);
    assertThat(gateway.output().lines()).allMatch(line -> line.startsWith("{\"time\":"));
  }

  @Test
  void aListenerThatCannotBeSharedIsRefused() throws IOException {
    configure(List.of(0), rig.origin());
    Child gateway = launch();
    assertThat(gateway.exitCode()).isEqualTo(2);
    assertThat(gateway.output()).startsWith("gateway.yaml:4: workers cannot share port 0");
  }
}
