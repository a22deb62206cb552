package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The file's keys, followed through to the wire. */
class FeaturesIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  @Test
  void tlsFiltersUnixSocketsAndHttp2WorkTogether() throws Exception {
    Pki pki = new Pki(folder.resolve("conf"));
    pki.issue("a.test");
    pki.issue("localhost");
    Pki.Issued user = pki.issue("user.test");
    Origin origin = rig.origin().answering(request -> ok(request.target(), "X-Old: 1"));
    Path socket = folder.resolve("inner.sock");
    try (var abandoned = java.nio.channels.ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      abandoned.bind(UnixDomainSocketAddress.of(socket));
    }
    Files.writeString(
        folder.resolve("conf/gateway.yaml"),
        """
        listeners:
          - bind: 127.0.0.1:0
            tls: {certificate: a.test.pem, key: a.test.key, client-ca: ca.pem}
            filters: [request-id]
            routes:
              - match: {path-prefix: /old}
                filters: [{redirect: {status: 301, location: "https://{host}/new"}}]
              - filters:
                  - rate-limit: {requests: 2, per: 1h, key: client-address}
                  - max-body-size: 1KiB
                  - strip-prefix: /api
                  - response-headers: {remove: x-old, set: {x-new: "1"}, add: {x-new: "2"}}
                  - sticky: {secret: sixteen or more characters}
                  - split: {pools: {inner: 1, app: 0}}
          - bind: unix:%s
            tls: {certificates: [{certificate: localhost.pem, key: localhost.key}]}
            proxy-protocol-from: [unix]
            pool: app
        pools:
          inner:
            upstreams: ["unix:%1$s"]
            protocol: h2
            tls: {ca: ca.pem}
            proxy-protocol: v2
            timeouts: {connect: 20s}
          app: {upstreams: ["%s"]}
        """
            .formatted(socket, origin.upstream()));
    Child gateway = rig.own(Child.gateway(folder, "-f", "conf/gateway.yaml"));
    Waits.onceStarted(() -> assertThat(gateway.output()).contains("Listening on unix:"));
    Wire client = rig.own(pki.connect(gateway.listenerPort(), "a.test", user));

    assertThat(client.ask("GET /old").get("location")).isEqualTo("https://app.test/new");
    Message answer = client.ask("GET /api/x");
    assertThat(answer.body).isEqualTo("/x");
    assertThat(Stream.of("x-old", "x-new").map(answer::get)).containsExactly(null, "1, 2");
    assertThat(answer.get("set-cookie")).startsWith("evenkeel=").endsWith("; Secure");
    assertThat(origin.requests.get(0).get("x-request-id")).isEqualTo(answer.get("x-request-id"));
    assertThat(origin.requests.get(0).get("x-forwarded-for")).isEqualTo("127.0.0.1");
    assertThat(
            client.send(request("PUT /", "Content-Length: 1025") + noise(1025)).message().status())
        .isEqualTo(413);
    assertThat(rig.own(pki.connect(gateway.listenerPort(), "a.test", user)).ask("GET /").status())
        .isEqualTo(429);
    assertThat(gateway.output()).contains("BoringSSL");
  }

  @Test
  void aMillionRateLimitKeysFitASmallHeap() throws IOException {
    assumeTrue(Boolean.getBoolean("large"), "runs with -Dlarge");
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners:
          - bind: 127.0.0.1:0
            filters: [{rate-limit: {requests: 1, per: 1h, key: {header: x-user}}}, {respond: {status: 204}}]
        pools: {}
        """);
    Wire client =
        rig.connect(rig.own(Child.smallGateway(folder, "-f", "gateway.yaml")).listenerPort());
    for (int batch = 0; batch < 5000; batch++) {
      String prefix = "X-User: " + "u".repeat(30) + batch + "-";
      client.send(
          IntStream.range(0, 200)
              .mapToObj(user -> request("GET /", prefix + user))
              .collect(joining()));
      assertThat(Stream.generate(client::readHead).limit(200))
          .allMatch(answer -> answer.status() == 204);
    }
  }
}
