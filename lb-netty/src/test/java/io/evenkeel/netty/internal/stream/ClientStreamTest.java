package io.evenkeel.netty.internal.stream;

import static io.evenkeel.netty.testing.Waits.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.stream.Owner.Allowed;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract of streams toward an upstream, and what {@link ClientStream} adds to it. */
@ParameterizedClass
@MethodSource("protocols")
class ClientStreamTest extends StreamContract<ClientStream> {
  private static final String CHUNKED = "transfer-encoding: chunked";

  private Supplier<ClientStream> streams;

  ClientStreamTest(Protocol protocol) {
    super(protocol);
  }

  static List<Protocol> protocols() {
    return List.of(Http1Protocol.HTTP_1, Http2Protocol.HTTP_2);
  }

  @BeforeEach
  void connect() throws Exception {
    Origin origin = rig.origin();
    EventLoop loop = rig.group().next();
    SocketDialer dialer = (SocketDialer) Dialer.builder().connectTimeout(Waits.PATIENCE).build();
    channel = loop.submit(() -> dialer.dial(loop, origin.upstream())).get().get();
    wire = origin.accept();
    shrinkSocketBuffers();
    var ready = ask(() -> protocol.connect(channel, origin.upstream(), budget));
    peer = protocol.upstream(wire);
    streams = get(ready);
  }

  private static HttpRequest request(HttpMethod method, String... headers) {
    HttpRequest head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, "/a?b");
    add(head.headers(), headers);
    return head;
  }

  private Peer.Head begin(HttpRequest head) {
    owner = newOwner();
    onLoop(
        () -> {
          stream = streams.get();
          stream.sendHead(head, owner);
          if (!HttpUtil.isTransferEncodingChunked(head)) {
            stream.sendContent(LastHttpContent.EMPTY_LAST_CONTENT);
          }
          stream.flush();
        });
    return peer.readHead();
  }

  @Override
  void open(String... ownersHeaders) {
    HttpRequest head = request(HttpMethod.POST, ownersHeaders);
    add(head.headers(), CHUNKED);
    begin(head);
    peer.sendResponse(200, true);
    assertThat(get(owner.response).hasBody()).isTrue();
  }

  @Override
  void finishOnLoop() {
    owner.allowed = Allowed.NOTHING;
    stream.finish();
  }

  @Override
  void expectFinished() {
    assertThat(ask(owner.end::isDone)).isFalse();
  }

  @Override
  Cause causeOfBreak() {
    return Cause.INCOMPLETE;
  }

  @Test
  void sendingAHeadLeavesItUnchangedForAnotherAttempt() {
    // Each protocol has to add or translate something for TE, and for the missing Host.
    HttpRequest head = request(HttpMethod.POST, "te: trailers", "x-out: 1", CHUNKED);
    String before = head.toString();
    Peer.Head seen = begin(head);
    assertThat(seen.start()).isEqualTo("POST /a?b");
    assertThat(seen.headers()).contains("te: trailers", "x-out: 1");
    assertThat(head).hasToString(before);
  }

  @Test
  void interimHeadsComeApartFromTheFinalOne() {
    begin(request(HttpMethod.GET));
    peer.sendInterim(100);
    peer.sendInterim(103);
    peer.sendResponse(404, true, "x-in: 1");
    HttpResponse head = get(owner.response).head();
    assertThat(owner.interims).containsExactly(100, 103);
    assertThat(head.status().code()).isEqualTo(404);
    assertThat(ask(() -> head.headers().get("x-in"))).isEqualTo("1");
    assertThat(ask(owner.trailers::isDone)).isFalse();
  }

  @Test
  void aResponseWithoutABodyHasOnlyAnEmptyLastContent() {
    for (int status : List.of(200, 204, 304)) {
      begin(request(HttpMethod.GET));
      peer.sendResponse(status, false);
      assertThat(get(owner.response).hasBody()).isFalse();
      assertThat(get(owner.trailers)).isEmpty();
      assertThat(owner.content).isEmpty();
      finish();
    }
  }

  @Test
  void aResponseToHeadHasNoBodyWhateverItAnnounces() {
    begin(request(HttpMethod.HEAD));
    peer.sendResponse(200, true);
    assertThat(get(owner.response).hasBody()).isFalse();
  }

  @Test
  void aResponseComesWithoutItsHopByHopHeaders() {
    assumeFalse(protocol.multiplexes(), "such a response is malformed there");
    begin(request(HttpMethod.GET));
    peer.sendResponse(200, true, "connection: x-hop", "x-hop: 1", "keep-alive: 5", "x-kept: 2");
    HttpResponse head = get(owner.response).head();
    assertThat(ask(() -> Owner.lines(head.headers())))
        .contains("x-kept: 2")
        .noneMatch(line -> line.matches("(connection|x-hop|keep-alive):.*"));
  }

  @Test
  void anUpstreamThatHasAnsweredStillTakesTheRestOfTheRequest() {
    open();
    endPeersMessage();
    assertThat(ask(stream::takesRestOfRequest)).isTrue();
    sendEnd("rest");
    finish();
    assertThat(peer.readContent(4)).isEqualTo("rest");
    assertThat(peer.readEnd()).isEmpty();
  }

  @Test
  void anUpstreamThatSaysItClosesTakesNoMoreOfTheRequest() {
    assumeFalse(protocol.multiplexes(), "there an upstream resets the stream instead");
    begin(request(HttpMethod.POST, CHUNKED));
    peer.sendResponse(413, false, "connection: close");
    get(owner.trailers);
    assertThat(ask(stream::takesRestOfRequest)).isFalse();
  }

  @Test
  void aConnectionThatEndsBeforeAnyResponseIsLost() {
    begin(request(HttpMethod.GET));
    wire.close();
    assertThat(get(owner.end)).isEqualTo(Cause.CONNECTION_LOST);
  }

  @Test
  void aMalformedBodyEndsItWithoutALastContent() {
    open();
    peer.sendMalformedContent();
    assertThat(get(owner.end)).isEqualTo(Cause.MALFORMED);
    assertThat(owner.trailers).isNotDone();
  }

  @Test
  void a101ThatNobodyAskedForIsMalformed() {
    begin(request(HttpMethod.GET));
    peer.sendInterim(101);
    assertThat(get(owner.end)).isEqualTo(Cause.MALFORMED);
    assertThat(owner.response).isNotDone();
  }

  @Test
  void anUpgradeHandsTheLegTheBytesThatFollowedThe101() {
    assumeTrue(protocol.offersUpgrades());
    begin(request(HttpMethod.GET, "upgrade: echo"));
    // The owner must upgrade within onHead, before the codec reads on.
    CompletableFuture<Boolean> upgraded = owner.response.thenApply(head -> upgradeToEcho());
    wire.send(Wire.head("HTTP/1.1 101 Go", "Connection: upgrade", "Upgrade: echo") + "early");
    assertThat(get(upgraded)).isTrue();
    assertThat(get(owner.response).head().status().code()).isEqualTo(101);
    assertThat(wire.send("later").read(10)).isEqualTo("earlylater");
  }
}
