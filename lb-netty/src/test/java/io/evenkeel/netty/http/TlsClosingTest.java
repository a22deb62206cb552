package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Pki.Issued;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.ClientTls;
import io.evenkeel.netty.tls.ServerTls;
import io.netty.channel.Channel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How HTTP connections end over TLS, where a close_notify and a FIN are two things. */
class TlsClosingTest {
  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  private final Origin origin = rig.origin();
  private final CompletableFuture<Channel> connection = new CompletableFuture<>();
  private Pki pki;
  private Issued issued;

  @BeforeEach
  void issueCertificate(@TempDir Path folder) throws Exception {
    pki = new Pki(folder);
    issued = pki.issue("127.0.0.1");
  }

  private HttpProxy.Builder https() {
    ServerTls tls = ServerTls.builder().certificate(issued.certificate(), issued.key()).build();
    return HttpProxy.builder()
        .ingress(Ingress.builder().tls(tls).build())
        .pool(rig.pool(origin.upstream()))
        .filter(exchange -> connection.complete(exchange.channel()));
  }

  /** What has been read from the client's socket, and is still waiting to be decrypted. */
  private int heldByTls() throws Exception {
    Channel channel = Waits.get(connection);
    Method held = ByteToMessageDecoder.class.getDeclaredMethod("actualReadableBytes");
    held.setAccessible(true);
    return channel
        .eventLoop()
        .submit(
            () ->
                channel.isOpen() ? (int) held.invoke(channel.pipeline().get(SslHandler.class)) : 0)
        .get();
  }

  private Wire clientOf(HttpProxy proxy) throws Exception {
    return rig.own(pki.connect(rig.serve(proxy.initializer()), null, null));
  }

  /** TLS over a socket that stays open after a close_notify. */
  private Wire withoutFin(Wire raw) throws Exception {
    return new Wire(
        pki.context(null).getSocketFactory().createSocket(raw.socket(), "127.0.0.1", 0, false));
  }

  @Test
  void whatFollowsAClientsCloseNotifyIsNotKept() throws Exception {
    Wire raw = rig.connect(rig.serve(https().build().initializer()));
    withoutFin(raw).send(request("GET /")).halfClose();
    origin.accept().readHead();
    String record = "\027\003\003\100\000" + noise(16_384);

    IntStream.range(0, 1000).forEach(count -> raw.send(record));

    assertThat(heldByTls()).isLessThan(1 << 20);
  }

  @Test
  void aRelayDoesNotKeepWhatFollowsACloseNotify() throws Exception {
    ServerTls tls = ServerTls.builder().certificate(issued.certificate(), issued.key()).build();
    Ingress ingress = Ingress.builder().tls(tls).build();
    TcpProxy proxy = TcpProxy.builder().ingress(ingress).pool(rig.pool(origin.upstream())).build();
    int port =
        rig.host(pipeline -> connection.complete(pipeline.addLast(proxy.initializer()).channel()));
    Wire raw = rig.connect(port);
    withoutFin(raw).send("last words").halfClose();
    assertThat(origin.accept().rest()).isEqualTo("last words");
    String record = "\027\003\003\100\000" + noise(16_384);

    IntStream.range(0, 1000).forEach(count -> raw.send(record));

    assertThat(heldByTls()).isLessThan(1 << 20);
  }

  @Test
  void anHttp2ClientsCloseNotifyCancelsItsStreams() throws Exception {
    Wire tls = withoutFin(rig.connect(rig.serve(https().build().initializer())));
    H2Wire.client(tls).request(1, true, "GET /");
    origin.accept().readHead();

    tls.halfClose();

    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void aRefusedUploadIsReadOnSoThatItsAnswerSurvives() throws Exception {
    Wire client = clientOf(https().filter(Filters.maxBodySize(10)).build());
    String piece = noise(1 << 20);

    client.send(request("PUT /", "Content-Length: " + 16 * piece.length()));
    IntStream.range(0, 16).forEach(count -> client.send(piece));

    assertThat(heldByTls()).isLessThan(1 << 20);
    assertThat(client.message().status()).isEqualTo(413);
  }

  @Test
  void anHttp2ClientMayStillSendAfterItsLastAnswer() throws Exception {
    origin.answering("a");
    H2Wire client = H2Wire.client(clientOf(https().idleTimeout(Duration.ofMillis(300)).build()));
    client.request(1, true, "GET /").skipTo(H2Wire.GOAWAY);
    String unknown = H2Wire.frame(0xf0, 0, 0, noise(16_384));

    IntStream.range(0, 1000).forEach(count -> client.wire.send(unknown));

    assertThat(heldByTls()).isLessThan(1 << 20);
    assertThat(client.wire.rest()).isEmpty();
  }

  @Test
  void aHalfClosedClientIsAnswered() throws Exception {
    Wire client = clientOf(https().answerHalfClosed(true).build());
    client.send(request("GET /")).halfClose();
    Wire far = origin.accept();
    far.readHead();

    far.send(ok("a"));
    assertThat(client.message().body).isEqualTo("a");
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true"})
  void eachDirectionOfATunnelEndsByItself(boolean clientEndsFirst, boolean sendsFin)
      throws Exception {
    int port = rig.serve(https().build().initializer());
    Wire client = sendsFin ? rig.own(pki.connect(port, null, null)) : withoutFin(rig.connect(port));
    client.send(request("GET /", "Connection: Upgrade", "Upgrade: tcp"));
    Wire far = origin.accept();
    far.readHead();
    far.send(head("HTTP/1.1 101 Go", "Connection: Upgrade", "Upgrade: tcp"));
    assertThat(client.readHead().status()).isEqualTo(101);
    Wire first = clientEndsFirst ? client : far;
    Wire second = clientEndsFirst ? far : client;

    first.send("last words").halfClose();
    assertThat(second.rest()).isEqualTo("last words");
    String reply = noise(1 << 20);
    Waits.inBackground(() -> second.send(reply).halfClose());

    String received = first.rest();
    assertThat(received.length()).isEqualTo(reply.length());
    assertThat(received).isEqualTo(reply);
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  private int proxyToTlsOrigin() {
    Dialer dialer =
        Dialer.builder()
            .connectTimeout(PATIENCE)
            .tls(ClientTls.builder().ca(pki.ca).build())
            .build();
    Backend backend = rig.own(Backend.builder().dialer(dialer).build(rig.pool(origin.upstream())));
    return rig.serve(HttpProxy.builder().backend(backend).build().initializer());
  }

  /** A response without a length, of which the client has had the head. */
  private record Download(Wire client, Message head, Wire tls, Wire raw) {
    String body() {
      return client.readBody(head).body;
    }
  }

  private Download download(int port) throws Exception {
    Wire client = rig.connect(port).send(request("GET /"));
    Wire raw = origin.accept();
    Wire tls =
        rig.own(
            new Wire(
                pki.context(issued).getSocketFactory().createSocket(raw.socket(), null, false)));
    tls.readHead();
    tls.send(head("HTTP/1.0 200 OK") + "body");
    return new Download(client, client.readHead(), tls, raw);
  }

  @Test
  void anUpstreamsCloseNotifyEndsABodyWithoutALength() throws Exception {
    Download download = download(proxyToTlsOrigin());

    // Like many servers, it keeps the socket open until its close_notify has been answered.
    download.tls.halfClose();

    assertThat(download.body()).isEqualTo("body");
  }

  @Test
  void anUpstreamThatNeverSendsCloseNotifyEndsABodyByClosing() throws Exception {
    int port = proxyToTlsOrigin();
    for (int count = 0; count < 2; count++) {
      Download download = download(port);
      download.raw.halfClose();
      assertThat(download.body()).isEqualTo("body");
    }
  }

  @Test
  void aBodyThatEndsInTheMiddleOfARecordIsCut() throws Exception {
    Download download = download(proxyToTlsOrigin());

    download.raw.send("\027\003\003\001\000part").halfClose();

    assertThatThrownBy(download::body).isInstanceOf(Wire.Cut.class);
    rig.expectOutcomes(Outcome.FAILURE);
  }

  @Test
  void bodiesAreCutIfAnUpstreamThatSendsCloseNotifyEndsThemWithout() throws Exception {
    int port = proxyToTlsOrigin();
    Download whole = download(port);
    whole.tls.halfClose();
    assertThat(whole.body()).isEqualTo("body");

    for (Download crashed : List.of(download(port), download(port))) {
      crashed.raw.halfClose();
      assertThatThrownBy(crashed::body).isInstanceOf(Wire.Cut.class);
    }

    Download fromSuccessor = download(port);
    fromSuccessor.raw.halfClose();
    assertThat(fromSuccessor.body()).isEqualTo("body");
  }
}
