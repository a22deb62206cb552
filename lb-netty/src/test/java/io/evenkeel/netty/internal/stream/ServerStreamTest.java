package io.evenkeel.netty.internal.stream;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor.Form;
import io.evenkeel.netty.internal.stream.Owner.Allowed;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.Attribute;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract of streams toward a client, and what {@link ServerStream} adds to it. */
@ParameterizedClass
@MethodSource("protocols")
class ServerStreamTest extends StreamContract<ServerStream> {
  private record Accepted(ServerStream stream, Owner owner, String start, List<String> headers) {}

  private final BlockingQueue<Accepted> accepted = new LinkedBlockingQueue<>();
  private Accepted request;

  ServerStreamTest(Protocol protocol) {
    super(protocol);
  }

  static List<Protocol> protocols() {
    return List.of(
        Http1Protocol.HTTP_1,
        Http1Protocol.HTTP_1_BEHIND_AN_APPLICATIONS_CODEC,
        Http2Protocol.HTTP_2);
  }

  @BeforeEach
  void connect() throws IOException {
    CompletableFuture<Channel> connection = new CompletableFuture<>();
    wire =
        rig.connect(
            rig.host(
                pipeline -> {
                  protocol.serve(pipeline, new QueueingAcceptor());
                  connection.complete(pipeline.channel());
                }));
    channel = get(connection);
    shrinkSocketBuffers();
    peer = protocol.client(wire);
  }

  private void receive(String methodAndTarget, boolean hasBody, String... headers) {
    peer.sendRequest(methodAndTarget, hasBody, headers);
    eventually(() -> assertThat(accepted).isNotEmpty());
    request = accepted.remove();
    stream = request.stream;
    owner = request.owner;
  }

  private static HttpResponse response(int status, String... headers) {
    HttpResponse head =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
    add(head.headers(), headers);
    return head;
  }

  private Peer.Head respond(int status, boolean hasBody, String... headers) {
    onLoop(
        () -> {
          stream.sendHead(response(status, headers), hasBody);
          if (!hasBody) {
            stream.sendContent(LastHttpContent.EMPTY_LAST_CONTENT);
          }
          stream.flush();
        });
    Peer.Head head = peer.readHead();
    assertThat(head.start()).isEqualTo(String.valueOf(status));
    return head;
  }

  private void sendInterim(int status) {
    onLoop(
        () -> {
          stream.sendInterim(response(status));
          stream.flush();
        });
    assertThat(peer.readHead().start()).isEqualTo(String.valueOf(status));
  }

  @Override
  void open(String... ownersHeaders) {
    receive("POST /", true);
    respond(200, true, ownersHeaders);
  }

  @Override
  void finishOnLoop() {
    owner.allowed = Allowed.ONLY_THE_END;
    stream.finish();
  }

  @Override
  void expectFinished() {
    assertThat(get(owner.end)).isEqualTo(Cause.COMPLETED);
  }

  @Override
  Cause causeOfBreak() {
    return Cause.CANCELLED;
  }

  @Test
  void messagesWithoutABodyHaveOnlyAnEmptyLastContent() {
    for (int round = 0; round < 2; round++) {
      receive("GET /a?b", false, "x-in: 1");
      assertThat(request.start).isEqualTo("GET /a?b");
      assertThat(request.headers).contains("x-in: 1");
      assertThat(get(owner.trailers)).isEmpty();
      assertThat(owner.content).isEmpty();
      assertThat(respond(204, false, "x-out: 2").headers()).contains("x-out: 2");
      finish();
      expectFinished();
    }
  }

  @Test
  void aRequestComesWithoutItsHopByHopHeaders() {
    assumeFalse(protocol.multiplexes(), "such a request is malformed there");
    receive("GET /", false, "connection: x-hop", "x-hop: 1", "keep-alive: 5", "x-kept: 2");
    assertThat(request.headers).containsExactly("Host: app.test", "x-kept: 2");
  }

  @Test
  void itsLedgerBelongsToTheAcceptorsBudget() {
    receive("GET /", false);
    assertThat(ask(() -> stream.ledger().budget())).isSameAs(budget);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x-stays: open", "connection: close"})
  void completedComesOnlyAfterTheLastByteIsWritten(String header) {
    open(header);
    endPeersMessage();
    sendManyBlocks();
    sendEnd("");
    finish();
    assertThat(peer.readContent(BLOCK.length())).isEqualTo(BLOCK);
    assertThat(ask(owner.end::isDone)).isFalse();
    peer.readContent((MANY_BLOCKS - 1) * BLOCK.length());
    expectFinished();
  }

  @ParameterizedTest
  @ValueSource(strings = {"x-stays: open", "connection: close"})
  void aClientThatLeavesBeforeTheLastByteHasCancelled(String header) {
    open(header);
    endPeersMessage();
    sendManyBlocks();
    sendEnd("");
    finish();
    peer.reset();
    assertThat(get(owner.end)).isEqualTo(Cause.CANCELLED);
  }

  @Test
  void theRestOfARequestIsDroppedAfterTheFinish() {
    open();
    Owner first = owner;
    sendEnd("");
    finish();
    peer.readEnd();
    expectFinished();
    peer.sendContent("unwanted");
    peer.sendEnd();
    open();
    complete();
    assertThat(first.content.toString() + owner.content).isEmpty();
  }

  @Test
  void aBodyIsWithheldUntil100Continue() {
    receive("POST /", true, "expect: 100-continue");
    sendInterim(103);
    assertThat(ask(stream::isBodyWithheld)).isTrue();
    sendInterim(100);
    assertThat(ask(stream::isBodyWithheld)).isFalse();
    respond(200, true);
    complete();
  }

  @Test
  void aBodyThatHasBegunIsNotWithheld() {
    receive("POST /", true, "expect: 100-continue");
    assertThat(ask(stream::isBodyWithheld)).isTrue();
    peer.sendContent("uninvited");
    eventually(() -> assertThat(owner.content).isNotEmpty());
    assertThat(ask(stream::isBodyWithheld)).isFalse();
  }

  @Test
  void nothingIsWithheldWithoutExpect() {
    receive("POST /", true);
    assertThat(ask(stream::isBodyWithheld)).isFalse();
  }

  @Test
  void aMalformedBodyIsRefusedOrEndsTheStream() {
    receive("POST /", true);
    peer.sendMalformedContent();
    get(CompletableFuture.anyOf(owner.refusal, owner.end));
    if (owner.refusal.isDone()) {
      assertThat(get(owner.refusal).error()).isEqualTo(ProxyError.BAD_REQUEST);
      onLoop(stream::distrustInput);
      respond(400, false);
      finish();
      expectFinished();
    } else {
      assertThat(get(owner.end)).isEqualTo(Cause.CANCELLED);
      assertThatThrownBy(peer::readHead).isInstanceOf(Wire.Cut.class);
    }
    assertThat(owner.trailers).isNotDone();
  }

  @Test
  void distrustedInputIsAnsweredAndEndsAConnectionUnlessItFramesStreamsApart() {
    receive("GET /", false);
    onLoop(stream::distrustInput);
    respond(400, false);
    finish();
    expectFinished();
    if (protocol.multiplexes()) {
      open();
      complete();
    } else {
      peer.sendRequest("GET /next", false);
      peer.awaitClose();
      assertThat(accepted).isEmpty();
    }
  }

  @Test
  void anUpgradeHandsTheConnectionToTheLeg() {
    assumeTrue(protocol.offersUpgrades());
    receive("GET /", false, "connection: upgrade", "upgrade: echo");
    get(owner.trailers);
    onLoop(
        () -> {
          stream.sendInterim(response(101, "connection: upgrade", "upgrade: echo"));
          stream.flush();
        });
    assertThat(peer.readHead().start()).isEqualTo("101");
    assertThat(ask(this::upgradeToEcho)).isTrue();
    assertThat(wire.send("later").read(5)).isEqualTo("later");
  }

  private final class QueueingAcceptor implements Acceptor {
    private final Settings settings =
        new Settings(
            HOURS.toNanos(1), HOURS.toNanos(1), false, 128, new OpenClients(() -> {}), budget);

    @Override
    public Settings settings() {
      return settings;
    }

    @Override
    public void accept(ServerStream stream, HttpRequest head, LeaseRequest attributes) {
      Owner listener = newOwner();
      stream.listen(listener);
      accepted.add(
          new Accepted(
              stream, listener, head.method() + " " + head.uri(), Owner.lines(head.headers())));
    }

    @Override
    public void refuse(ServerStream stream, Refusal refusal, Form form) {
      throw new AssertionError("the tests send only acceptable heads", refusal);
    }

    @Override
    public Attribute<?> attributeOf(Object event) {
      return null;
    }
  }
}
