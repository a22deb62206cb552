package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The meters and logs of the packaged jar. */
class ObservabilityIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private final Origin origin = rig.origin().answering("hello");
  private Child gateway;

  private void configure(Upstream upstream, String more) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:0", pool: app}, {bind: "127.0.0.1:0", protocol: tcp, pool: app}]
        pools: {app: {upstreams: ["%s"]}}
        admin: {bind: "127.0.0.1:0"}
        %s
        """
            .formatted(upstream, more));
  }

  private Wire start(String more) throws IOException {
    configure(origin.upstream(), more);
    gateway = rig.own(Child.gateway(folder, "-f", "gateway.yaml", "--threads", "1"));
    return rig.connect(gateway.port("Listening on 127.0.0.1:(\\d+) \\(http"));
  }

  private Message admin(String request) {
    try (Wire wire = Wire.to(gateway.adminPort())) {
      return wire.send(head(request + " HTTP/1.1", "Host: 127.0.0.1", "Content-Length: 0"))
          .message();
    }
  }

  /** A request is counted and logged only after its response has been sent. */
  private void awaitCounted(int requests) {
    String sample = "evenkeel_http_requests_total\\{.*status=\"2xx\"} " + requests + "\\.0";
    Waits.eventually(() -> assertThat(admin("GET /metrics").body).containsPattern(sample));
  }

  private void reload(Upstream upstream, String more, int status) throws IOException {
    configure(upstream, more);
    assertThat(admin("POST /reload").status()).isEqualTo(status);
  }

  @Test
  void metersFollowReloads() throws IOException {
    Wire client = start("");
    client.ask("GET /");
    Upstream other = rig.origin().answering("other").upstream();
    reload(other, "", 200);
    client.ask("GET /");
    awaitCounted(2);
    assertThat(admin("GET /metrics").body)
        .containsPattern("evenkeel_http_requests_total\\{.*route=\"app\",status=\"2xx\"} 2.0")
        .contains(
            "evenkeel_pool_requests_total{outcome=\"success\",pool=\"app\"} 2.0",
            "upstream=\"" + other + "\"",
            "jvm_memory_used_bytes",
            "evenkeel_access_log_dropped_total 0")
        .doesNotContain("upstream=\"" + origin.upstream() + "\"");
    reload(other, "metrics: {per-upstream: false}", 200);
    assertThat(admin("GET /metrics").body)
        .contains("evenkeel_pool_requests_total")
        .doesNotContain("evenkeel_upstream");
    reload(other, "metrics: {enabled: false}", 200);
    assertThat(admin("GET /metrics").body).isEmpty();
  }

  @Test
  void promtoolAcceptsThePage() throws IOException {
    assumeTrue(Child.isInstalled("promtool"), "promtool is not installed");
    start("").ask("GET /");
    awaitCounted(1);
    String page = admin("GET /metrics").body;
    assertThat(page)
        .contains("evenkeel_http_latency_seconds_bucket", "evenkeel_tcp_connections_total");
    Files.writeString(folder.resolve("page"), page);
    Child promtool =
        rig.own(new Child(folder, List.of("sh", "-c", "promtool check metrics < page")));
    int exitCode = promtool.exitCode();
    assertThat(promtool.output()).isEmpty();
    assertThat(exitCode).isZero();
  }

  @Test
  void theAccessLogIsReopenedEvenByAFailedReloadAndFlushedAtTheEnd() throws IOException {
    Wire client = start("access-log: access.jsonl\nlog-format: json");
    Path log = folder.resolve("access.jsonl");
    client.ask("GET /first");
    Waits.eventually(() -> assertThat(log).content().contains("/first"));
    Path rotated = Files.move(log, folder.resolve("rotated"));
    reload(origin.upstream(), "access-log: no/such/folder", 400);
    try (Wire relayed = rig.connect(gateway.port("Listening on 127.0.0.1:(\\d+) \\(tcp"))) {
      relayed.ask("GET /");
    }
    client.ask("GET /second");
    gateway.terminate();
    assertThat(gateway.exitCode()).isZero();
    assertThat(Files.readString(rotated))
        .hasLineCount(1)
        .contains(
            "\"client\":\"127.0.0.1\"",
            "\"target\":\"/first\",\"route\":\"app\"",
            "\"upstream\":\"" + origin.upstream() + "\",\"attempts\":1,\"status\":200",
            "\"bytesSent\":5");
    for (Path created : List.of(rotated, log)) {
      assertThat(Files.getPosixFilePermissions(created)).containsOnly(OWNER_READ, OWNER_WRITE);
    }
    assertThat(Files.readString(log)).hasLineCount(2).contains("/second", "\"protocol\":\"tcp\"");
    assertThat(gateway.output().lines())
        .allMatch(line -> line.startsWith("{\"time\":"))
        .anyMatch(
            line ->
                line.contains("\"level\":\"ERROR\"")
                    && line.contains("gateway.yaml:4: cannot open the access log"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aStuckAccessLogHoldsEightMebibytesInASmallHeapAndCountsTheRest() throws IOException {
    assertThat(rig.own(new Child(folder, List.of("mkfifo", "pipe"))).exitCode()).isZero();
    // Opened both ways, a pipe does not wait for its other end.
    RandomAccessFile pipe = rig.own(new RandomAccessFile(folder.resolve("pipe").toFile(), "rw"));
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:0", filters: [respond]}]
        pools: {}
        admin: {bind: "127.0.0.1:0"}
        access-log: pipe
        """);
    gateway = rig.own(Child.smallGateway(folder, "-f", "gateway.yaml", "--threads", "1"));
    Wire client = rig.connect(gateway.listenerPort());
    String request = "GET /" + "a".repeat(15_900); // with the rest of its entry, just under 16 KiB
    IntStream.range(0, 512)
        .forEach(sent -> assertThat(client.ask(request).status()).isEqualTo(200));
    awaitCounted(512);
    assertThat(droppedLines()).isZero();
    IntStream.range(0, 88).forEach(sent -> assertThat(client.ask(request).status()).isEqualTo(200));
    awaitCounted(600);
    long dropped = droppedLines();
    assertThat(dropped).isPositive();

    BufferedReader log =
        new BufferedReader(new InputStreamReader(new FileInputStream(pipe.getFD()), UTF_8));
    assertThat(
            Waits.get(
                Waits.inBackground(
                    () ->
                        log.lines()
                            .limit(600 - dropped)
                            .filter(line -> line.endsWith("}"))
                            .count())))
        .isEqualTo(600 - dropped);
  }

  private long droppedLines() {
    return Long.parseLong(
        admin("GET /metrics")
            .body
            .replaceFirst("(?s).*\nevenkeel_access_log_dropped_total (\\d+).*", "$1"));
  }
}
