package io.evenkeel.netty.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Template;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TlsPolicyTest {
  private static final String AES_128 = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";
  private static final String AES_256 = "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384";
  private static final String OLD = "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256";

  @RegisterExtension final Rig rig = new Rig();
  private Pki pki;
  private Pki.Issued issued;

  @BeforeEach
  void issue(@TempDir Path folder) throws Exception {
    pki = new Pki(folder);
    issued = pki.issue("127.0.0.1");
  }

  private int listen(UnaryOperator<ServerTls.Builder> policy, Filter filter) {
    ServerTls tls =
        policy.apply(ServerTls.builder().certificate(issued.certificate(), issued.key())).build();
    HttpProxy.Builder proxy =
        HttpProxy.builder().ingress(Ingress.builder().tls(tls).build()).filter(filter);
    return rig.serve(rig.own(proxy.filter(Filters.respond(200, "a/b", "")).build()).initializer());
  }

  /** The suite that a client with these settings agrees on, or "refused". */
  private String shakeHands(int port, String version, String... suites) throws Exception {
    try (SSLSocket socket = (SSLSocket) pki.connect(port, null, null).socket()) {
      socket.setEnabledProtocols(new String[] {version});
      if (suites.length > 0) {
        socket.setEnabledCipherSuites(suites);
      }
      socket.startHandshake();
      return socket.getSession().getCipherSuite();
    } catch (IOException refused) {
      return "refused";
    }
  }

  @Test
  void aListenerSpeaksOnlyItsVersions() throws Exception {
    int newer = listen(it -> it.versions(List.of("1.3")), any -> {});
    assertThat(shakeHands(newer, "TLSv1.3")).startsWith("TLS_");
    assertThat(shakeHands(newer, "TLSv1.2")).isEqualTo("refused");
    assertThat(shakeHands(newer, "TLSv1.2", OLD)).isEqualTo("refused");
    int older = listen(it -> it.versions(List.of("TLSv1.2")), any -> {});
    assertThat(shakeHands(older, "TLSv1.3")).isEqualTo("refused");
    assertThat(shakeHands(older, "TLSv1.2")).startsWith("TLS_");
  }

  @Test
  void aListenerUsesOnlyItsSuites() throws Exception {
    int modern = listen(it -> it.ciphers(List.of("ECDHE-ECDSA-AES256-GCM-SHA384")), any -> {});
    assertThat(shakeHands(modern, "TLSv1.2")).isEqualTo(AES_256);
    assertThat(shakeHands(modern, "TLSv1.2", AES_128)).isEqualTo("refused");
    assertThat(shakeHands(modern, "TLSv1.2", OLD)).isEqualTo("refused");
    assertThat(shakeHands(modern, "TLSv1.3")).startsWith("TLS_");
    int mixed = listen(it -> it.ciphers(List.of("TLS_CHACHA20_POLY1305_SHA256:" + OLD)), any -> {});
    assertThat(shakeHands(mixed, "TLSv1.2")).isEqualTo(OLD);
    assertThat(shakeHands(mixed, "TLSv1.3")).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
  }

  @Test
  void aPoolUsesOnlyItsVersionsAndSuites() throws Exception {
    Origin origin = rig.own(pki.origin(issued, false)).answering("a");
    ClientTls tls =
        ClientTls.builder()
            .ca(pki.ca)
            .versions(List.of("TLSv1.2"))
            .ciphers(List.of(AES_128))
            .build();
    Backend backend =
        rig.own(
            Backend.builder()
                .dialer(Dialer.builder().tls(tls).build())
                .build(rig.pool(origin.upstream())));
    rig.connect(rig.serve(rig.own(HttpProxy.builder().backend(backend).build()).initializer()))
        .ask("GET /");
    assertThat(((SSLSocket) origin.connections.get(0).socket()).getSession().getCipherSuite())
        .isEqualTo(AES_128);
  }

  @Test
  void whatCannotBeSpokenIsRefusedByName() {
    assertThatThrownBy(() -> ServerTls.builder().versions(List.of("TLSv1.1")))
        .hasMessageContaining("TLSv1.1");
    assertThatThrownBy(() -> ClientTls.builder().ciphers(List.of("HIGH:!aNULL")))
        .hasMessageContaining("HIGH");
    assertThatThrownBy(
            () -> listen(it -> it.ciphers(List.of("ECDHE-RSA-AES128-GCM-SHA256")), any -> {}))
        .hasMessageContaining("fits");
  }

  @Test
  void aClientsCertificateFillsPlaceholders() throws Exception {
    Template identity = Template.parse("{client-certificate.subject} {client-certificate.san}");
    int port =
        listen(
            it -> it.requestClientCertificate(pki.ca),
            Filters.setResponseHeader("x-peer", identity));
    assertThat(rig.own(pki.connect(port, null, pki.issue("app.test"))).ask("GET /").get("x-peer"))
        .isEqualTo("CN=app.test app.test");
    assertThat(rig.own(pki.connect(port, null, null)).ask("GET /").get("x-peer")).isNull();
  }
}
