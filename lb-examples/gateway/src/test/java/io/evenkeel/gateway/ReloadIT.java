package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ReloadIT {
  private static final String FILE =
      """
      listeners:
        - {bind: "127.0.0.1:0", pool: %s}
        %s
      pools: {app: {upstreams: ["%s"], timeouts: {idle: 1h}%s}, other: {upstreams: ["%s"]}}
      admin: {bind: "localhost:0"}
      """;

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private final Origin origin = rig.origin().answering("app");
  private final Origin other = rig.origin().answering("other");
  private Child gateway;

  private void write(String pool, String moreListeners, String poolKeys) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        FILE.formatted(pool, moreListeners, origin.upstream(), poolKeys, other.upstream()));
  }

  private Wire start() throws IOException {
    gateway = rig.own(Child.gateway(folder, "-f", "gateway.yaml", "--threads", "1"));
    return rig.connect(gateway.listenerPort());
  }

  private Message reload() {
    return rig.connect(gateway.adminPort())
        .send(head("POST /reload HTTP/1.1", "Host: localhost"))
        .message();
  }

  @Test
  void clientsConnectionsAndLimitsSurviveAndListenersComeAndGo() throws IOException {
    String limited = "app, filters: [rate-limit: {requests: 2, per: 1h}]";
    write(limited, "", "");
    Wire client = start();
    client.ask("GET /");
    int port = ((InetSocketAddress) rig.refusing().address()).getPort(); // held, but free to share
    write(
        limited,
        "- {bind: '127.0.0.1:" + port + "', protocol: tcp, pool: other}",
        ", balancer: random");
    assertThat(reload().status()).isEqualTo(200);
    assertThat(List.of(client.ask("GET /").status(), client.ask("GET /").status()))
        .containsExactly(200, 429);
    assertThat(origin.connections).hasSize(1);
    Wire relayed = rig.connect(port);
    assertThat(relayed.ask("GET /").body).isEqualTo("other");

    write("other", "", "");
    assertThat(reload().status()).isEqualTo(200);
    assertThat(client.ask("GET /").body).isEqualTo("other");
    assertThatThrownBy(() -> rig.connect(port)).isInstanceOf(Wire.Cut.class);
    assertThat(relayed.ask("GET /").body).as("within the grace").isEqualTo("other");
  }

  @Test
  void aFileThatLeavesOutAnAddressListDropsIt() throws IOException {
    int port = ((InetSocketAddress) rig.refusing().address()).getPort();
    String relay = "- {bind: '127.0.0.1:" + port + "', protocol: tcp, pool: other%s}";
    write(
        "app, deny: [127.0.0.1], trusted-proxies: [127.0.0.2]",
        relay.formatted(", allow: [127.0.0.2]"),
        "");
    assertThatThrownBy(() -> start().ask("GET /")).isInstanceOf(Wire.Cut.class);
    assertThatThrownBy(() -> rig.connect(port).ask("GET /")).isInstanceOf(Wire.Cut.class);

    write("app", relay.formatted(""), "");
    assertThat(reload().status()).isEqualTo(200);
    assertThat(rig.connect(gateway.listenerPort()).ask("GET /").body).isEqualTo("app");
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("other");
  }

  @Test
  void aRouteThatCannotMatchIsReportedAndTakesNothing() throws IOException {
    write("app, routes: [{match: {headers: {connection: upgrade}}, pool: other}]", "", "");
    assertThat(start().ask("GET /", "Connection: upgrade").body).isEqualTo("app");
    assertThat(gateway.output()).contains("gateway.yaml:2: warning: this route is never used");
  }

  @Test
  void aPortThatCannotBeBoundLeavesEverythingAsItWas() throws IOException {
    write("app", "", "");
    Wire client = start();
    int free = ((InetSocketAddress) rig.refusing().address()).getPort();
    write(
        "other",
        "- {bind: '127.0.0.1:"
            + free
            + "', pool: app}\n  - {bind: '"
            + other.upstream()
            + "', pool: app}",
        "");
    Message refusal = reload();
    assertThat(refusal.status()).isEqualTo(400);
    assertThat(refusal.body).startsWith("gateway.yaml:4: cannot listen on");
    assertThat(client.ask("GET /").body).isEqualTo("app");
    assertThatThrownBy(() -> rig.connect(free)).isInstanceOf(Wire.Cut.class);
  }

  @Test
  void aRenewedCertificateIsTakenThoughTheFileIsUnchanged() throws Exception {
    Pki pki = new Pki(folder);
    pki.issue("old.test");
    write("app, tls: {certificate: old.test.pem, key: old.test.key}", "", "");
    start();
    Wire before = rig.own(pki.connect(gateway.listenerPort(), null, null));
    before.ask("GET /");
    Pki.Issued renewed = pki.issue("new.test");
    Files.copy(
        renewed.certificate(), folder.resolve("old.test.pem"), StandardCopyOption.REPLACE_EXISTING);
    assertThat(reload().body).contains("not the key");
    Files.copy(renewed.key(), folder.resolve("old.test.key"), StandardCopyOption.REPLACE_EXISTING);
    assertThat(reload().status()).isEqualTo(200);
    assertThat(Pki.peerOf(rig.own(pki.connect(gateway.listenerPort(), null, null))))
        .isEqualTo("CN=new.test");
    assertThat(before.ask("GET /").body).isEqualTo("app");
  }

  @Test
  void anotherSpellingOfAnAddressOrOrderOfKeysChangesNothing() throws IOException {
    String route =
        "app, routes: [{match: {%s}, pool: app, filters: [rate-limit: {requests: 1, per: 1h}]}]";
    int port = ((InetSocketAddress) rig.refusing().address()).getPort();
    String listener = "- {bind: '%s:" + port + "', pool: other}";
    write(route.formatted("method: GET, path-prefix: /"), listener.formatted("127.0.0.1"), "");
    Wire client = start();
    assertThat(client.ask("GET /").status()).isEqualTo(200);
    write(route.formatted("path-prefix: /, method: GET"), listener.formatted("localhost"), "");
    assertThat(reload().status()).isEqualTo(200);
    assertThat(client.ask("GET /").status()).isEqualTo(429);
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("other");
  }
}
