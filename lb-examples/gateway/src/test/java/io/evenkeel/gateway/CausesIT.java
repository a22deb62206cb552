package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What an operator is told, without {@code -x}. */
class CausesIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private Child start(String text) throws IOException {
    Files.writeString(folder.resolve("gateway.yaml"), text + "admin: {bind: '127.0.0.1:0'}");
    Child gateway = rig.own(Child.gateway(folder, "-f", "gateway.yaml"));
    Waits.onceStarted(() -> assertThat(admin(gateway, "GET /ready").status()).isEqualTo(200));
    return gateway;
  }

  private static Message admin(Child gateway, String request) {
    try (Wire wire = Wire.to(gateway.adminPort())) {
      return wire.send(head(request + " HTTP/1.1", "Host: 127.0.0.1")).message();
    }
  }

  @Test
  void aFailureIsLoggedOnceWithItsCauseAndCountedByItsWord() throws Exception {
    Upstream dead = rig.refusing();
    Child gateway =
        start(
            """
            listeners: [{bind: "127.0.0.1:0", pool: dead, routes: [{match: {path: /odd}, pool: odd}]}]
            pools: {dead: {upstreams: ["%s"]}, odd: {upstreams: ["%s"]}}
            access-log: {file: access.log, format: combined}
            """
                .formatted(dead, rig.origin().answering(request -> "SSH-2.0\r\n\r\n").upstream()));
    for (int i = 0; i < 30; i++) {
      assertThat(rig.connect(gateway.listenerPort()).ask("GET /").status()).isEqualTo(502);
    }
    rig.connect(gateway.listenerPort()).ask("GET /odd", "User-Agent: a \"b\" \u00e9");

    eventually(
        () ->
            assertThat(gateway.output())
                .containsPattern("WARN +Pool odd, upstream .*: response_malformed \\(.*SSH-2.0"));
    assertThat(gateway.output())
        .containsOnlyOnce("WARN  Pool dead, upstream " + dead + ": connect_refused (");
    eventually(
        () ->
            assertThat(admin(gateway, "GET /metrics").body)
                .contains("evenkeel_proxy_failures_total{reason=\"connect_refused\"} 30.0"));
    assertThat(admin(gateway, "GET /status").body)
        .contains("response_malformed", "a refused or broken connection")
        .doesNotContain("latencyMs");
    eventually(
        () ->
            assertThat(folder.resolve("access.log"))
                .content()
                .containsPattern(
                    "(?m)^127.0.0.1 - - \\[\\d\\d/\\w{3}/\\d{4}:[\\d:]{8} \\+0000] \"GET /odd HTTP/1.1\" 502 \\d+ \"-\" \"a .x22b.x22 .xE9\"$"));
  }

  @Test
  void refusedClientsAndAnExpiredCertificateLeaveATrace() throws Exception {
    X509Bundle old =
        new CertificateBuilder()
            .subject("CN=old.test")
            .setIsCertificateAuthority(true)
            .notBefore(Instant.parse("2020-01-01T00:00:00Z"))
            .notAfter(Instant.parse("2021-01-01T00:00:00Z"))
            .buildSelfSigned();
    Files.writeString(folder.resolve("old.pem"), old.getCertificatePEM() + old.getPrivateKeyPEM());
    List<Integer> ports =
        Stream.generate(() -> ((InetSocketAddress) rig.refusing().address()).getPort())
            .limit(3)
            .toList();
    Child gateway =
        start(
            """
            listeners:
              - {bind: "127.0.0.1:%d", filters: [respond], tls: {certificate: old.pem}}
              - {bind: "127.0.0.1:%d", filters: [respond], deny: [127.0.0.0/8]}
              - {bind: "127.0.0.1:%d", filters: [respond], proxy-protocol-from: [127.0.0.0/8]}
            pools: {}
            """
                .formatted(ports.toArray()));
    for (int port : ports) {
      try (Socket client = new Socket("127.0.0.1", port)) {
        client.getOutputStream().write(Wire.request("GET /secret").getBytes(UTF_8));
        client.getInputStream().readAllBytes();
      } catch (SocketException expected) {
        // The gateway resets it.
      }
    }

    eventually(
        () ->
            assertThat(gateway.output())
                .contains(
                    "it does not speak TLS",
                    "its address is not allowed",
                    "no valid PROXY header",
                    "gateway.yaml:2: warning: the certificate of CN=old.test expired at 2021"));
    assertThat(admin(gateway, "GET /metrics").body)
        .contains(
            "\"tls_handshake\"} 1.0",
            "\"denied\"} 1.0",
            "\"proxy_header\"} 1.0",
            "remaining_seconds{subject=\"CN=old.test\"} -");
  }

  @Test
  void chosenFieldsAreLoggedAndSessionsOutlastADrain() throws Exception {
    Origin first = rig.origin().answering("first");
    Child gateway =
        start(
            """
            listeners:
              - bind: 127.0.0.1:0
                pool: app
                filters: [request-headers: {remove: [x-team]}, sticky: {secret: a-secret-that-is-long-enough-for-it}]
            pools: {app: {upstreams: ["%s", {address: "%s", priority: 1}]}}
            access-log: {file: access.log, fields: [status, header.X-Team]}
            """
                .formatted(first.upstream(), rig.origin().answering("second").upstream()));
    Wire client = rig.connect(gateway.listenerPort());
    String cookie =
        "Cookie: " + client.ask("GET /", "X-Team: red").get("set-cookie").split(";", -1)[0];
    eventually(
        () ->
            assertThat(folder.resolve("access.log"))
                .content()
                .matches("\\{\"time\":\"[^\"]+\",\"status\":200,\"header.X-Team\":\"red\"}\n"));

    assertThat(
            admin(gateway, "POST /drain?keep-session=true&pool=app&address=" + first.upstream())
                .status())
        .isEqualTo(400);
    admin(gateway, "POST /drain?keep-sessions=true&pool=app&address=" + first.upstream());
    assertThat(List.of(client.ask("GET /", cookie).body, client.ask("GET /").body))
        .containsExactly("first", "second");
    admin(gateway, "POST /drain?pool=app&address=" + first.upstream());
    assertThat(client.ask("GET /", cookie).body).isEqualTo("second");
  }
}
