package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The gateway with more clients than its limit on open files allows. */
@EnabledOnOs(OS.LINUX)
class OutOfDescriptorsIT {
  private static final int LIMIT = 96;
  private static final Duration WATCHED = ofSeconds(4);

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  /** The transports are tried side by side, since most of each trial is spent watching. */
  @TestFactory
  List<DynamicTest> itNeitherSpinsNorBlamesAnUpstreamAndHealsByItself() throws IOException {
    List<DynamicTest> trials = new ArrayList<>();
    for (Transport transport : Rig.transports().toList()) {
      // Each request needs a new socket, since the origin keeps no connection.
      Origin origin = rig.origin().answering(request -> ok("served", "Connection: close"));
      Child gateway = limitedGateway(origin, transport);
      FutureTask<Boolean> trial = new FutureTask<>(() -> crowdAndRelease(gateway, origin), true);
      new Thread(trial, "trial-" + transport).start();
      trials.add(DynamicTest.dynamicTest(transport.toString(), trial::get));
    }
    return trials;
  }

  private void crowdAndRelease(Child gateway, Origin origin) {
    ProcessHandle process = ProcessHandle.of(gateway.port("pid (\\d+)\\R")).orElseThrow();
    Wire admin = rig.connect(gateway.adminPort());
    eventually(() -> assertThat(ask(admin, "/ready").status()).isEqualTo(200));
    int port = gateway.listenerPort();
    Wire early = rig.connect(port);
    assertThat(early.ask("GET /").body).isEqualTo("served");

    List<Wire> crowd = Stream.generate(() -> rig.connect(port)).limit(LIMIT + 20).toList();
    Wire unaccepted = rig.connect(port).send(request("GET /"));
    eventually(() -> assertThat(early.ask("GET /").status()).isEqualTo(503));
    assertThat(ask(admin, "/status").status()).isEqualTo(200);

    Duration cpuBefore = cpu(process);
    long start = System.nanoTime();
    List<Integer> statuses = new ArrayList<>();
    await()
        .pollInSameThread()
        .pollInterval(ofMillis(200))
        .during(WATCHED)
        .atMost(Waits.PATIENCE)
        .untilAsserted(
            () -> {
              statuses.add(early.ask("GET /").status());
              assertThat(ask(admin, "/status").body).contains("\"available\":true", "\"errors\":0");
            });
    Duration watched = Duration.ofNanos(System.nanoTime() - start);
    assertThat(cpu(process).minus(cpuBefore)).isLessThan(watched.dividedBy(5));
    assertThat(statuses).contains(503).isSubsetOf(200, 503);

    crowd.forEach(Wire::close);
    // It may be let in while the crowd still holds every other descriptor.
    assertThat(unaccepted.message().status()).isIn(200, 503);
    eventually(() -> assertThat(early.ask("GET /").body).isEqualTo("served"));
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("served");
    origin.requests.clear();
    eventually(() -> assertThat(origin.requests).anyMatch(seen -> seen.target().equals("/health")));
    assertThat(gateway.output())
        .contains("Cannot accept on 127.0.0.1", "Too many open files")
        .doesNotContain("is unhealthy", "is ejected");
  }

  /** One failure of a probe or a request would be enough to take the upstream out. */
  private Child limitedGateway(Origin origin, Transport transport) throws IOException {
    Files.writeString(
        folder.resolve(transport + ".yaml"),
        """
        listeners:
          # The default limit would turn the crowd away before the descriptors ran out.
          - {bind: "127.0.0.1:0", pool: app, max-connections: 1000, timeouts: {request-head: 2m}}
        pools:
          app:
            upstreams: ["%s"]
            ejection: {consecutive-failures: 1}
            health-check: {path: /health, interval: 200ms, timeout: 10s, fall: 1}
        admin: {bind: "127.0.0.1:0"}
        """
            .formatted(origin.upstream()));
    String script =
        """
        ulimit -n %d && echo "pid $$" &&
        exec "$0" -XX:TieredStopAtLevel=1 -jar "$1" -f %s.yaml --threads 2 --transport %2$s
        """
            .formatted(LIMIT, transport);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String jar = Path.of("target/lb-gateway.jar").toAbsolutePath().toString();
    return rig.own(new Child(folder, List.of("sh", "-c", script, java, jar)));
  }

  private static Message ask(Wire admin, String target) {
    return admin.send(head("GET " + target + " HTTP/1.1", "Host: 127.0.0.1")).message();
  }

  private static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow();
  }
}
