package io.evenkeel.netty.tls;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.Probe;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Pki.Issued;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TlsTest {
  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  private final Origin plain = rig.origin();
  private final ServerTls.Builder shown = ServerTls.builder();
  private Pki pki;
  private Pki strangers;

  @BeforeEach
  void makeAuthorities(@TempDir Path folder) throws Exception {
    pki = new Pki(folder.resolve("ours"));
    strangers = new Pki(folder.resolve("theirs"));
  }

  private Ingress showing(String... names) throws Exception {
    for (String name : names) {
      Issued issued = pki.issue(name);
      shown.certificate(issued.certificate(), issued.key());
    }
    return Ingress.builder().tls(shown.build()).build();
  }

  private int https(Ingress ingress) {
    return rig.serve(
        HttpProxy.builder()
            .ingress(ingress)
            .pool(rig.pool(plain.upstream()))
            .build()
            .initializer());
  }

  private Message askThrough(ClientTls.Builder tls, Origin origin) {
    Dialer dialer = Dialer.builder().connectTimeout(PATIENCE).tls(tls.build()).build();
    Backend backend = rig.own(Backend.builder().dialer(dialer).build(rig.pool(origin.upstream())));
    return rig.connect(rig.serve(HttpProxy.builder().backend(backend).build().initializer()))
        .ask("GET /");
  }

  @ParameterizedTest
  @EnumSource(HttpClient.Version.class)
  void theJdksClientGetsTheVersionThatItAsksFor(HttpClient.Version version) throws Exception {
    plain.answering(request -> ok(request.get("x-forwarded-proto") + request.body.length()));
    HttpClient client =
        HttpClient.newBuilder().sslContext(pki.context(null)).version(version).build();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + https(showing("127.0.0.1"))))
            .POST(HttpRequest.BodyPublishers.ofString("x".repeat(1_000_000)))
            .build();
    var answer = client.send(request, BodyHandlers.ofString());
    assertThat(answer.version()).isEqualTo(version);
    assertThat(answer.body()).isEqualTo("https1000000");
  }

  @Test
  void theJdksWebSocketCrossesTls() throws Exception {
    var opening =
        HttpClient.newBuilder()
            .sslContext(pki.context(null))
            .build()
            .newWebSocketBuilder()
            .buildAsync(
                URI.create("wss://127.0.0.1:" + https(showing("127.0.0.1"))),
                new WebSocket.Listener() {});
    Wire far = plain.accept();
    String key = far.readHead().get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    String accept =
        Base64.getEncoder()
            .encodeToString(MessageDigest.getInstance("SHA-1").digest(key.getBytes(UTF_8)));
    far.send(
        head(
            "HTTP/1.1 101 Go",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Accept: " + accept));
    far.send("\u0089\u0000");
    assertThat(far.read(2)).as("the pong").isEqualTo("\u008a\u0080");
    get(opening).abort();
  }

  @Test
  void theNameAskedForChoosesTheCertificate() throws Exception {
    int port = https(showing("first.test", "*.b.test", "exact.b.test"));
    Map<String, String> expected =
        Map.of(
            "x.b.test",
            "*.b.test",
            "Exact.B.test",
            "exact.b.test",
            "x.y.b.test",
            "first.test",
            "b.test",
            "first.test");
    for (String name : expected.keySet()) {
      assertThat(Pki.peerOf(rig.own(pki.connect(port, name, null))))
          .isEqualTo("CN=" + expected.get(name));
    }
    assertThat(Pki.peerOf(rig.own(pki.connect(port, null, null)))).isEqualTo("CN=first.test");
  }

  @Test
  void clientCertificatesAreRequiredOrOnlyVerified() throws Exception {
    plain.answering("a");
    shown.requireClientCertificate(pki.ca);
    int strict = https(showing("a.test"));
    shown.requestClientCertificate(pki.ca);
    int lenient = https(showing());
    Issued ours = pki.issue("client.test");
    assertThat(rig.own(pki.connect(strict, null, ours)).ask("GET /").body).isEqualTo("a");
    assertThat(rig.own(pki.connect(lenient, null, null)).ask("GET /").body).isEqualTo("a");
    for (Issued other : Arrays.asList(null, strangers.issue("client.test"))) {
      assertThatThrownBy(() -> rig.own(pki.connect(strict, null, other)).ask("GET /"))
          .isInstanceOf(Wire.Cut.class);
    }
    assertThat(plain.requests).hasSize(2);
  }

  @Test
  void anUpstreamsChainAndNameAreVerified() throws Exception {
    Origin secure = rig.own(pki.origin(pki.issue("app.test"), false)).answering("secure");
    assertThat(askThrough(ClientTls.builder().ca(pki.ca).serverName("app.test"), secure).body)
        .isEqualTo("secure");
    assertThat(askThrough(ClientTls.builder().verify(false), secure).body).isEqualTo("secure");
    for (ClientTls.Builder wrong :
        List.of(
            ClientTls.builder().serverName("app.test"),
            ClientTls.builder().ca(strangers.ca).serverName("app.test"),
            ClientTls.builder().ca(pki.ca).serverName("other.test"),
            ClientTls.builder().ca(pki.ca))) {
      assertThat(askThrough(wrong, secure).get("proxy-status")).contains("tls_certificate_error");
    }
    assertThat(secure.requests).hasSize(2);
  }

  @Test
  void anUpstreamThatAsksGetsTheClientCertificateFromTrafficAndProbesAlike() throws Exception {
    Origin secure = rig.own(pki.origin(pki.issue("127.0.0.1"), true)).answering("mutual");
    Issued ours = pki.issue("proxy.test");
    assertThat(askThrough(ClientTls.builder().ca(pki.ca), secure).status()).isEqualTo(502);
    ClientTls.Builder tls =
        ClientTls.builder().ca(pki.ca).certificate(ours.certificate(), ours.key());
    assertThat(askThrough(tls, secure).body).isEqualTo("mutual");

    HttpProbe probe =
        HttpProbe.builder()
            .dialer(Dialer.builder().connectTimeout(PATIENCE).tls(tls.build()).build())
            .build(rig.group());
    assertThat(get(probe.check(Probe.of(secure.upstream(), PATIENCE))).isHealthy()).isTrue();
  }

  @Test
  void http2OverTlsReachesAnotherProxy() throws Exception {
    plain.answering("inner");
    Dialer dialer =
        Dialer.builder()
            .connectTimeout(PATIENCE)
            .http2(true)
            .tls(ClientTls.builder().ca(pki.ca).build())
            .build();
    Backend backend =
        rig.own(
            Backend.builder()
                .dialer(dialer)
                .build(rig.pool(Upstream.of("127.0.0.1", https(showing("127.0.0.1"))))));
    assertThat(
            rig.connect(rig.serve(HttpProxy.builder().backend(backend).build().initializer()))
                .ask("GET /")
                .body)
        .isEqualTo("inner");
  }

  @Test
  void aTcpListenerTerminatesTlsAndPassesTheHalfCloseOn() throws Exception {
    int port =
        rig.serve(
            TcpProxy.builder()
                .ingress(showing("a.test"))
                .pool(rig.pool(plain.upstream()))
                .build()
                .initializer());
    rig.connect(port).send("not TLS at all\r\n").endsInReset();
    assertThat(plain.connections).isEmpty();

    Wire client = rig.own(pki.connect(port, "a.test", null)).send("secret").halfClose();
    Wire far = plain.accept();
    assertThat(far.rest()).isEqualTo("secret");
    inBackground(() -> far.send(noise(3 << 20)).halfClose());
    assertThat(client.rest()).isEqualTo(noise(3 << 20));
  }

  @Test
  void passThroughChoosesByNameAndDecryptsNothing() throws Exception {
    TcpProxy.Builder proxy = TcpProxy.builder();
    for (String name : List.of("a.test", "*.b.test")) {
      Origin secure = rig.own(pki.origin(pki.issue(name), false)).answering(name);
      proxy.route(name, rig.own(Backend.of(rig.pool(secure.upstream()))));
    }
    int port = rig.serve(proxy.build().initializer());
    Wire client = rig.own(pki.connect(port, "x.b.test", null));
    assertThat(client.ask("GET /").body).isEqualTo("*.b.test");
    assertThat(Pki.peerOf(client)).isEqualTo("CN=*.b.test");
    assertThat(rig.own(pki.connect(port, "A.test", null)).ask("GET /").body).isEqualTo("a.test");
    assertThatThrownBy(() -> rig.own(pki.connect(port, "c.test", null)).ask("GET /"))
        .isInstanceOf(Wire.Cut.class);

    int withFallback =
        rig.serve(proxy.pool(rig.pool(plain.answering("plain").upstream())).build().initializer());
    assertThat(rig.connect(withFallback).ask("GET /").body).isEqualTo("plain");
  }

  @Test
  void noSessionMadeForOneNameServesAnother() throws Exception {
    Origin secure = rig.own(pki.origin(pki.issue("old.test"), false)).answering("secure");
    UpstreamPool pool = rig.pool(secure.upstream().withLabel(Upstream.HOST_NAME, "old.test"));
    Dialer dialer =
        Dialer.builder()
            .connectTimeout(PATIENCE)
            .tls(ClientTls.builder().ca(pki.ca).build())
            .build();
    Backend backend = rig.own(Backend.builder().dialer(dialer).build(pool));
    Wire client =
        rig.connect(rig.serve(HttpProxy.builder().backend(backend).build().initializer()));
    assertThat(client.ask("GET /").body).isEqualTo("secure");

    // A resumed session would show no certificate, and so pass for the new name.
    pool.update(List.of(secure.upstream().withLabel(Upstream.HOST_NAME, "new.test")));
    assertThat(client.ask("GET /").get("proxy-status")).contains("tls_certificate_error");
  }

  @Test
  void routingFollowsTheRequestsHostAndNotTheNameInTheHandshake() throws Exception {
    int port =
        rig.serve(
            HttpProxy.builder()
                .ingress(showing("other.test"))
                .route(
                    Route.builder()
                        .host("other.test")
                        .to(rig.pool(rig.origin().answering("other").upstream())))
                .route(
                    Route.builder()
                        .host("app.test")
                        .to(rig.pool(plain.answering("app").upstream())))
                .build()
                .initializer());
    assertThat(rig.own(pki.connect(port, "other.test", null)).ask("GET /").body).isEqualTo("app");
    H2Wire http2 = H2Wire.client(rig.own(pki.connect(port, "other.test", null)));
    http2.request(1, true, "GET /").next(H2Wire.HEADERS);
    assertThat(http2.body()).isEqualTo("app");
  }

  @Test
  void aNameWithoutADotIsAskedForToo() throws Exception {
    plain.answering("inner");
    Dialer dialer =
        Dialer.builder()
            .connectTimeout(PATIENCE)
            .http2(true)
            .tls(ClientTls.builder().ca(pki.ca).serverName("orders").build())
            .build();
    HttpProbe probe = HttpProbe.builder().dialer(dialer).build(rig.group());
    Upstream both = Upstream.of("127.0.0.1", https(showing("first.test", "orders")));
    assertThat(get(probe.check(Probe.of(both, PATIENCE))).isHealthy()).isTrue();
    Upstream other =
        Upstream.of("127.0.0.1", https(Ingress.builder().tls(showingOnly("first.test")).build()));
    assertThat(get(probe.check(Probe.of(other, PATIENCE))).isHealthy()).isFalse();
  }

  private ServerTls showingOnly(String name) throws Exception {
    Issued issued = pki.issue(name);
    return ServerTls.builder().certificate(issued.certificate(), issued.key()).build();
  }
}
