package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.head;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large files, in a heap of 64 MiB. */
class LargeFileIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private Child gateway;

  /** Nothing connects to these upstreams: they have no probes, and get no request. */
  private void configure(int network, String more) throws IOException {
    String upstreams =
        IntStream.range(0, 10_000)
            .mapToObj(at -> "127.%d.%d.%d:9".formatted(network, at / 250, 1 + at % 250))
            .collect(joining(", "));
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:0", pool: app}]
        pools: {app: {upstreams: [%s]}}
        admin: {bind: "127.0.0.1:0"}
        %s
        """
            .formatted(upstreams, more));
  }

  private Message admin(String request) {
    return rig.connect(gateway.adminPort())
        .send(head(request + " HTTP/1.1", "Host: 127.0.0.1", "Content-Length: 0"))
        .message();
  }

  @Test
  void tenThousandUpstreamsStartReloadAndReport() throws IOException {
    configure(1, "");
    gateway = rig.own(Child.smallGateway(folder, "-f", "gateway.yaml", "--threads", "1"));
    assertThat(admin("GET /metrics").body)
        .contains("evenkeel_pool_upstreams{pool=\"app\",state=\"available\"} 10000.0");
    configure(2, "");
    assertThat(admin("POST /reload").status()).isEqualTo(200);
    assertThat(admin("GET /status").body.split("\"address\":\"127\\.2\\.", -1)).hasSize(1 + 10_000);
    assertThat(gateway.output()).contains(" and 9980 more", "lists over 1,000 upstreams");

    configure(2, "metrics: {per-upstream: true}");
    assertThat(admin("POST /reload").body).contains("need a heap of 234 MiB");
  }

  @Test
  void aStartThatRunsOutOfMemorySaysSoAndExits() throws IOException {
    String pools =
        IntStream.range(0, 2000)
            .mapToObj(at -> "p" + at + ": {upstreams: ['127.0.0.1:9']}")
            .collect(joining(", "));
    Files.writeString(
        folder.resolve("gateway.yaml"),
        "{listeners: [{bind: '127.0.0.1:0', pool: p0}], admin: {bind: '127.0.0.1:0'}, pools: {"
            + pools
            + "}}");
    gateway =
        rig.own(
            Child.gateway(
                folder,
                List.of("-Xmx20m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                "-f",
                "gateway.yaml",
                "--threads",
                "1"));
    assertThat(gateway.exitCode()).isEqualTo(1);
    assertThat(gateway.output()).contains("Out of memory", "-Xmx");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void tenThousandNamedRoutesAreAllReported(int workers) throws IOException {
    assumeTrue(workers == 0 || OS.LINUX.isCurrentOs(), "workers need Linux");
    int port = ((InetSocketAddress) rig.refusing().address()).getPort();
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:%d", routes: [%s]}]
        pools: {app: {upstreams: ["%s"]}}
        admin: {bind: "127.0.0.1:0"}
        """
            .formatted(
                port,
                IntStream.range(0, 10_000)
                    .mapToObj("{name: r%1$d, match: {path-prefix: /r%1$d}, pool: app}"::formatted)
                    .collect(joining(",\n  ")),
                rig.origin().answering("hello").upstream()));
    String flags = "-f gateway.yaml --threads 1" + (workers == 0 ? "" : " --workers " + workers);
    gateway = rig.own(Child.smallGateway(folder, flags.split(" ", -1)));
    Waits.onceStarted(() -> assertThat(admin("GET /ready").status()).isEqualTo(200));
    Wire client = rig.connect(port);
    client.ask("GET /r9999");
    client.ask("GET /nowhere"); // by its answer, the first request has been counted

    List<String> counts =
        admin("GET /metrics")
            .body
            .lines()
            .filter(line -> line.startsWith("evenkeel_http_latency_seconds_count"))
            .toList();
    assertThat(counts).hasSize(10_001 * Math.max(1, workers));
    assertThat(counts).filteredOn(line -> line.endsWith("route=\"r9999\"} 1")).hasSize(1);
  }
}
