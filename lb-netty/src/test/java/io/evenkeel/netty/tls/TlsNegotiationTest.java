package io.evenkeel.netty.tls;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.health.GrpcProbe;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.OpenSslTool.Command;
import io.netty.handler.ssl.OpenSsl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, names, cipher suites and protocols, as OpenSSL's client and server negotiate them. */
class TlsNegotiationTest {
  private static final String ANSWER = "from the origin";
  private static final List<String> VERSIONS = List.of("-tls1_2", "-tls1_3");

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin =
      rig.origin().answering(request -> Wire.ok(ANSWER, "Connection: close"));
  private OpenSslTool openssl;

  @BeforeEach
  void findOpenSsl(@TempDir Path folder) {
    openssl = new OpenSslTool(rig, folder);
  }

  private static ServerTls.Builder showing(Path... certificates) {
    ServerTls.Builder tls = ServerTls.builder();
    List.of(certificates).forEach(file -> tls.certificate(file, file));
    return tls;
  }

  private int https(ServerTls.Builder tls) {
    Ingress ingress = Ingress.builder().tls(tls.build()).build();
    return rig.serve(
        HttpProxy.builder()
            .ingress(ingress)
            .pool(rig.pool(origin.upstream()))
            .build()
            .initializer());
  }

  private TcpProxy.Builder relay(ServerTls.Builder tls) {
    Ingress ingress = Ingress.builder().tls(tls.build()).build();
    return TcpProxy.builder().ingress(ingress).pool(rig.pool(origin.upstream()));
  }

  private int tcp(ServerTls.Builder tls) {
    return rig.serve(relay(tls).build().initializer());
  }

  /** What OpenSSL's client says of a connection on which a request has been answered. */
  private String ask(int port, String options) throws IOException {
    return openssl.client(port, options).type(request("GET /")).await(ANSWER).output();
  }

  private static Dialer.Builder dialer(ClientTls.Builder tls) {
    return Dialer.builder().connectTimeout(PATIENCE).tls(tls.build());
  }

  private ProbeResult probe(Dialer.Builder dialer, Upstream upstream) {
    HttpProbe probe = HttpProbe.builder().dialer(dialer.build()).build(rig.group());
    return get(probe.check(Probe.of(upstream, PATIENCE)));
  }

  @Test
  void eachClientGetsTheKindOfCertificateThatItCanUse() throws IOException {
    ServerTls.Builder tls =
        showing(
            openssl.certificate("rsa", "a.test"),
            openssl.certificate("P-384", "other.test"),
            openssl.certificate("P-256", "a.test"));
    Map<String, String> kinds =
        Map.of(
            "-tls1_3", "P-256",
            "-tls1_2", "P-256",
            "-tls1_3 -sigalgs rsa_pss_rsae_sha256:ecdsa_secp384r1_sha384", "rsa",
            "-tls1_2 -cipher ECDHE-RSA-AES128-GCM-SHA256", "rsa",
            "-tls1_2 -cipher ECDHE-ECDSA-AES128-GCM-SHA256", "P-256",
            "-tls1_2 -sigalgs RSA+SHA256", "rsa",
            "-tls1_2 -groups X25519", "rsa",
            "-tls1_2 -cipher ECDHE-RSA-AES128-SHA", "rsa");
    for (int port : List.of(https(tls), tcp(tls))) {
      for (String name : List.of("-servername a.test ", "-noservername ")) {
        for (String abilities : kinds.keySet()) {
          assertThat(ask(port, name + abilities))
              .as(name + abilities)
              .containsPattern("subject=CN ?= ?a.test, O ?= ?" + kinds.get(abilities));
        }
      }
    }
  }

  @Test
  void aWildcardServesAClientThatCannotUseTheExactNamesKey() throws IOException {
    int port =
        https(
            showing(
                openssl.certificate("P-256", "*.a.test"),
                openssl.certificate("ed25519", "x.a.test")));

    assertThat(ask(port, "-servername x.a.test")).containsPattern("subject=.*ed25519");
    assertThat(ask(port, "-servername x.a.test -sigalgs ECDSA+SHA256"))
        .containsPattern("subject=.*P-256");
  }

  @ParameterizedTest
  @ValueSource(strings = {"P-384", "P-521", "ed25519", "rsa-pss", "rsa-pss-sha384"})
  void everyKindOfKeyServesOnAListenerAndForItsClients(String kind) throws IOException {
    Path file = openssl.certificate(kind, "a.test");
    Path usual = openssl.certificate("P-256", "a.test");
    int checking = https(showing(usual).requireClientCertificate(file));
    for (String version : VERSIONS) {
      assertThat(ask(https(showing(file)), version)).containsPattern("subject=.*" + kind);
      assertThat(ask(tcp(showing(file)), version)).containsPattern("subject=.*" + kind);
      assertThat(ask(checking, version + " -cert " + file.getFileName())).contains("200 OK");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"P-384", "P-521", "ed25519", "rsa-pss", "rsa-pss-sha384"})
  void everyKindOfKeyServesOnAnUpstreamAndTowardIt(String kind) throws IOException {
    Path file = openssl.certificate(kind, "a.test");
    ClientTls.Builder tls =
        ClientTls.builder().ca(file).serverName("a.test").certificate(file, file);
    for (String version : VERSIONS) {
      Command server =
          openssl.server(
              file, version + " -www -Verify 1 -verify_return_error -CAfile " + file.getFileName());
      assertThat(probe(dialer(tls), server.upstream())).matches(ProbeResult::isHealthy);
    }
    Upstream http2 = Upstream.of("127.0.0.1", https(showing(file).requireClientCertificate(file)));
    assertThat(probe(dialer(tls).http2(true), http2)).matches(ProbeResult::isHealthy);
  }

  /** The peer is the JDK, since not every build of OpenSSL verifies this kind. */
  @Test
  void anEd448KeyServesToo() throws IOException {
    Path file = openssl.certificate("ed448", "a.test");
    Upstream listener = Upstream.of("127.0.0.1", https(showing(file)));

    assertThat(probe(dialer(ClientTls.builder().ca(file).serverName("a.test")), listener))
        .matches(ProbeResult::isHealthy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"secp256k1", "brainpoolP256r1", "rsa-pss-sha1"})
  void aKeyThatTlsCannotUseIsRefusedAtOnce(String kind) throws IOException {
    Path file = openssl.certificate(kind, "a.test");
    String fault = file + ": TLS cannot use the first certificate's key: ";

    assertThatIllegalArgumentException()
        .isThrownBy(() -> showing(file))
        .withMessageStartingWith(fault);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClientTls.builder().certificate(file, file))
        .withMessageStartingWith(fault);
  }

  @Test
  void aListenerServesANameWithAnUnderscoreOrSaysWhatItLacks() throws IOException {
    ServerTls.Builder tls =
        showing(openssl.certificate("P-256", "a.test"), openssl.certificate("P-256", "my_db.test"));
    if (!OpenSsl.isAvailable()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> https(tls))
          .withMessageContainingAll("my_db.test", "-Djdk.tls.server.disableExtensions=server_name");
      return;
    }
    for (int port : List.of(https(tls), tcp(tls))) {
      for (String version : VERSIONS) {
        assertThat(ask(port, version + " -servername my_db.test"))
            .containsPattern("subject=.*my_db.test");
      }
    }
  }

  @Test
  void passThroughRoutesANameWithAnUnderscore() throws IOException {
    Command server = openssl.server(openssl.certificate("P-256", "my_db.test"), "");
    Backend backend = rig.own(Backend.of(rig.pool(server.upstream())));
    int port = rig.serve(TcpProxy.builder().route("my_db.test", backend).build().initializer());

    openssl.client(port, "-servername my_db.test").type("through\n");

    server.await("through");
  }

  @ParameterizedTest
  @ValueSource(strings = {"my_db.a.test", "*.a.test"})
  void anUpstreamIsAskedForANameWithAnUnderscoreAndHeldToIt(String certified) throws IOException {
    Path file = openssl.certificate("P-256", certified);
    Path other = openssl.certificate("P-256", "other.test");
    // The right certificate is shown only to a client that asks for the name.
    Upstream choosing =
        openssl
            .server(other, "-www -servername my_db.a.test -cert2 %s -key2 %1$s".formatted(file))
            .upstream();
    Upstream fixed = openssl.server(file, "-www").upstream();
    ClientTls.Builder tls = ClientTls.builder().ca(file);

    assertThat(probe(dialer(tls), choosing.withLabel(Upstream.HOST_NAME, "my_db.a.test")))
        .matches(ProbeResult::isHealthy);
    assertThat(probe(dialer(tls.serverName("My_Db.a.test")), fixed))
        .matches(ProbeResult::isHealthy);
    for (String wrong : List.of("my_db.b.test", "x.my_db.a.test", "my_db")) {
      assertThat(probe(dialer(tls.serverName(wrong)), fixed).toString()).contains("no DNS name");
    }
    assertThat(probe(dialer(tls.ca(other).serverName("my_db.a.test")), fixed).isHealthy())
        .isFalse();
  }

  @Test
  void aProbesHostIsTheNameThatTlsAsksFor() throws IOException {
    Path file = openssl.certificate("P-256", "a.test");
    int port = https(showing(file));
    Probe probe = Probe.of(Upstream.of("127.0.0.1", port), PATIENCE);
    ClientTls.Builder tls = ClientTls.builder().ca(file).serverName("a.test");
    Dialer http2 = dialer(tls).http2(true).build();

    get(HttpProbe.builder().dialer(dialer(tls).build()).build(rig.group()).check(probe));
    get(HttpProbe.builder().dialer(http2).build(rig.group()).check(probe));
    get(GrpcProbe.builder().dialer(http2).build(rig.group()).check(probe));
    get(HttpProbe.builder().dialer(http2).host("own.test").build(rig.group()).check(probe));

    String named = "a.test:" + port;
    assertThat(origin.requests)
        .extracting(request -> request.get("host"))
        .containsExactly(named, named, named, "own.test");
  }

  @Test
  void aTcpListenerAgreesOnTheFirstOfItsProtocolsThatTheClientOffers() throws IOException {
    TcpProxy proxy =
        relay(showing(openssl.certificate("P-256", "a.test")))
            .alpn(List.of("postgresql", "mqtt"))
            .build();
    proxy.reconfigure(proxy.toBuilder());
    int port = rig.serve(proxy.initializer());

    for (String version : VERSIONS) {
      assertThat(ask(port, version + " -alpn mqtt,postgresql")).contains("protocol: postgresql");
      assertThat(ask(port, version + " -alpn h2,mqtt")).contains("ALPN protocol: mqtt");
      assertThat(ask(port, version + " -alpn h2")).contains("No ALPN negotiated");
    }
  }

  @Test
  void alpnNeedsTlsAndSingleNames() {
    TcpProxy.Builder plain = TcpProxy.builder().pool(rig.pool(origin.upstream()));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.alpn(List.of("h2,http/1.1")))
        .withMessageContaining("is not one protocol's name");
    assertThatIllegalStateException()
        .isThrownBy(plain.alpn(List.of("h2"))::build)
        .withMessageContaining("terminates TLS");
  }

  @Test
  void http2IsAgreedOnlyUnderACipherSuiteThatItPermits() throws IOException {
    int port = https(showing(openssl.certificate("rsa", "a.test")));
    String offer = "-tls1_2 -alpn h2,http/1.1 -cipher ECDHE-RSA-AES128-SHA";

    assertThat(ask(port, offer)).contains("ALPN protocol: http/1.1");
    openssl
        .client(port, offer + ":ECDHE-RSA-AES128-GCM-SHA256")
        .await("ALPN protocol: h2")
        .await("Cipher is ECDHE-RSA-AES128-GCM-SHA256");
  }

  @Test
  void anHttp2UpstreamIsOfferedNoCipherSuiteThatItForbids() throws IOException {
    Path file = openssl.certificate("rsa", "a.test");
    Command server = openssl.server(file, "-tls1_2 -cipher ECDHE-RSA-AES128-SHA -www");
    ClientTls.Builder tls = ClientTls.builder().ca(file).serverName("a.test");

    assertThat(probe(dialer(tls), server.upstream())).matches(ProbeResult::isHealthy);
    assertThat(probe(dialer(tls).http2(true), server.upstream()).toString())
        .contains("handshake_failure");
  }

  @Test
  void aClientThatRenegotiatesIsClosed() throws IOException {
    ServerTls.Builder tls = showing(openssl.certificate("P-256", "a.test"));
    for (int port : List.of(https(tls), tcp(tls))) {
      Command client = openssl.client(port, "-tls1_2 -alpn h2").await("Verify return code");

      // A second handshake would verify the certificate again.
      assertThat(client.type("R\n").finish()).doesNotContainPattern("(?s)RENEGOTIATING.*depth=");
    }
  }

  @Test
  void anHttp2UpstreamThatRenegotiatesIsClosed() throws IOException {
    Path file = openssl.certificate("P-256", "a.test");
    Command server = openssl.server(file, "-tls1_2 -alpn h2 -msg -naccept 1");
    Dialer dialer = dialer(ClientTls.builder().ca(file).serverName("a.test")).http2(true).build();
    var result =
        HttpProbe.builder()
            .dialer(dialer)
            .build(rig.group())
            .check(Probe.of(server.upstream(), PATIENCE));

    server.await("PRI * HTTP/2.0").type("r\n");

    assertThat(server.finish()).contains("HelloRequest").containsOnlyOnce("ClientHello");
    assertThat(get(result).isHealthy()).isFalse();
  }
}
