package io.evenkeel.benchmarks.soak;

import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.soak.origin.OriginServer;
import io.evenkeel.benchmarks.tls.Certificate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The gateway's configuration, which is different at every reload. */
record GatewayFile(
    String http1,
    String http2,
    String relay,
    String admin,
    Certificate certificate,
    List<String> origins) {
  private static final List<String> BALANCERS =
      List.of("least-connections", "round-robin", "two-choices", "peak-ewma", "random");

  /**
   * Only HTTP/2 clients, which never leave, get a short idle timeout. Elsewhere one would clear
   * away the very connections whose leak is to be seen.
   */
  private static final String TEMPLATE =
      """
      listeners:
        - {bind: "%s", pool: web}
        - {bind: "%s", pool: web, tls: {certificate: %s, key: %s}, timeouts: {idle: 3s}}
        - {bind: "%s", pool: relayed, protocol: tcp}
      pools:
        web: &pool
          upstreams: [%s]
          balancer: %s
          max-in-flight: %d
          timeouts: {response: 2s, idle: 1s}
          ejection: {duration: 1s, max-duration: 2s}
          health-check: {path: %s, interval: 500ms, timeout: 1s, rise: 1, fall: 2}
        relayed: *pool
      admin: {bind: "%s"}
      """;

  Path write(Sandbox sandbox, int version) throws IOException, InterruptedException {
    List<String> members = new ArrayList<>();
    for (int index = version % 3 == 2 ? 1 : 0; index < origins.size(); index++) {
      members.add(
          "{address: \"%s\", weight: %d}".formatted(origins.get(index), 1 + (version + index) % 3));
    }
    return sandbox.write(
        "gateway.yaml",
        TEMPLATE.formatted(
            http1,
            http2,
            certificate.file().getFileName(),
            certificate.key().getFileName(),
            relay,
            String.join(", ", members),
            BALANCERS.get(version % BALANCERS.size()),
            // The lower limit makes requests queue.
            version % 2 == 0 ? 100 : 2,
            OriginServer.HEALTH_PATH,
            admin));
  }
}
