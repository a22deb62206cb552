package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.GOAWAY;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static io.evenkeel.netty.testing.H2Wire.MAX_STREAMS;
import static io.evenkeel.netty.testing.H2Wire.RESET;
import static io.evenkeel.netty.testing.H2Wire.client;
import static io.evenkeel.netty.testing.H2Wire.numbers;
import static io.evenkeel.netty.testing.H2Wire.server;
import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.internal.channel.SharedFailureLog;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.H2Wire.Frame;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http2.Http2Error;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * HTTP/1.1 clients, on every setup, before an HTTP/2 upstream. Netty numbers its streams from 3.
 */
class Http2UpstreamTest extends ProxyTest {
  @BeforeEach
  void speakHttp2() {
    backend.dialer(Dialer.builder().http2(true).build());
  }

  private H2Wire acceptHttp2(int... h2Settings) {
    return server(origin.accept(), h2Settings);
  }

  private static void answer(H2Wire far, int stream, String body) {
    far.headers(stream, false, ":status: 200").data(stream, true, body);
  }

  @Test
  void headsBodiesAndTrailersAreTranslatedBothWays() {
    Wire client =
        start()
            .send(
                request("POST /a", CHUNKED, "TE: trailers", "X-Mixed: Yes")
                    + chunk("up")
                    + "0\r\nX-Up: 1\r\n\r\n");
    H2Wire far = acceptHttp2();
    assertThat(far.next(HEADERS).fields())
        .containsExactlyInAnyOrder(
            ":method: POST",
            ":scheme: http",
            ":authority: app.test",
            ":path: /a",
            "x-mixed: Yes",
            "te: trailers",
            "x-forwarded-for: 127.0.0.1",
            "x-forwarded-proto: http",
            "cdn-loop: evenkeel");
    assertThat(far.next(DATA).payload()).isEqualTo("up");
    assertThat(far.next(HEADERS).fields()).containsExactly("x-up: 1");

    far.headers(3, false, ":status: 103").headers(3, false, ":status: 200", "content-length: 4");
    far.data(3, false, "down").headers(3, true, "x-down: 2");
    assertThat(client.readHead().status()).isEqualTo(103);
    Message answer = client.message();
    assertThat(answer.body + answer.trailers).isEqualTo("down[x-down: 2]");

    client.send(request("GET /"));
    assertThat(far.next(HEADERS).isLast()).isTrue();
    far.headers(5, true, ":status: 200");
    assertThat(client.message().get("content-length")).isEqualTo("0");
  }

  @Test
  void aShortResponseKeepsItsLengthUnlessTrailersFollow() {
    Wire client = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.next(HEADERS);
    far.headers(3, false, ":status: 200", "content-length: 4")
        .data(3, false, "down")
        .headers(3, true, "x-sum: 1");
    Message answer = client.message();
    assertThat(answer.body + answer.trailers).isEqualTo("down[x-sum: 1]");

    client.send(request("GET /"));
    far.next(HEADERS);
    far.headers(5, false, ":status: 200", "content-length: 4")
        .data(5, false, "do")
        .data(5, true, "wn");
    answer = client.message();
    assertThat(answer.get("content-length") + answer.body).isEqualTo("4down");
  }

  @Test
  void aShortResponseThatIsSlowOrCutIsPassedOnAsFarAsItCame() {
    Wire client = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.next(HEADERS);
    far.headers(3, false, ":status: 200", "content-length: 4").data(3, false, "do");
    assertThat(client.readHead().get("content-length") + client.read(2)).isEqualTo("4do");
    far.data(3, true, "wn");
    assertThat(client.read(2)).isEqualTo("wn");

    client.send(request("GET /"));
    far.next(HEADERS);
    far.headers(5, false, ":status: 200", "content-length: 4").data(5, false, "do").roundTrip();
    far.reset(5, Http2Error.INTERNAL_ERROR);
    assertThat(client.readHead().get("content-length") + client.rest()).isEqualTo("4do");
  }

  @Test
  void aWebSocketGoesOverHttp1() {
    Wire client = start().send(request("GET /", UPGRADE));
    Wire far = arrival().send(head("HTTP/1.1 101 Switching", UPGRADE) + "down");
    assertThat(client.readHead().status() + client.read(4)).isEqualTo("101down");
    client.send("up");
    assertThat(far.read(2)).isEqualTo("up");
  }

  @Test
  void anUpstreamThatKnowsOnlyHttp2IsNotBlamedForAWebSocket() {
    Wire client = start().send(request("GET /", UPGRADE));
    arrival().send(H2Wire.frame(H2Wire.SETTINGS, 0, 0, ""));
    assertOwnAnswer(client.message(), 502, "http_upgrade_failed");
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void streamsShareAConnectionUpToItsLimit() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    List<Wire> clients = List.of(start(), rig.connect(port), rig.connect(port));
    clients.forEach(client -> client.send(request("GET /")));
    H2Wire first = acceptHttp2(MAX_STREAMS, 2);
    List<Frame> shared = List.of(first.next(HEADERS), first.next(HEADERS));
    H2Wire second = acceptHttp2(MAX_STREAMS, 2);
    answer(second, second.next(HEADERS).stream(), "b");
    shared.forEach(request -> answer(first, request.stream(), "a"));
    assertThat(clients)
        .extracting(client -> client.message().body)
        .containsExactlyInAnyOrder("a", "a", "b");
    assertThat(origin.connections).hasSize(2);
  }

  @Test
  void goAwayRetriesEvenAPostThatWasNotProcessedAndFinishesTheRest() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    Wire early = start().send(request("GET /"));
    H2Wire leaving = acceptHttp2();
    leaving.next(HEADERS);
    Wire late = rig.connect(port).send(request("POST /", "Content-Length: 3") + "pay");
    leaving.next(HEADERS);
    leaving.send(GOAWAY, 0, 0, numbers(3, 0));

    H2Wire fresh = acceptHttp2();
    fresh.next(HEADERS);
    answer(fresh, 3, fresh.body());
    assertThat(late.message().body).isEqualTo("pay");
    answer(leaving, 3, "finished");
    assertThat(early.message().body).isEqualTo("finished");
    leaving.wire.endsInReset();
    eventually(() -> assertThat(rig.outcomes()).hasSize(3).noneMatch(Outcome::isFault));
  }

  @Test
  void aRefusedStreamIsRetriedABoundedNumberOfTimes() {
    Wire client = start().send(request("POST /", "Content-Length: 3") + "pay");
    H2Wire far = acceptHttp2();
    for (int stream : List.of(3, 5, 7)) {
      assertThat(far.next(HEADERS).stream()).isEqualTo(stream);
      assertThat(far.body()).isEqualTo("pay");
      far.reset(stream, Http2Error.REFUSED_STREAM);
    }
    assertThat(client.message().status()).isEqualTo(502);
    eventually(() -> assertThat(rig.outcomes()).hasSize(3).noneMatch(Outcome::isFault));
  }

  @Test
  void aPostThatMayHaveBeenProcessedIsNotRetried() {
    Wire client = start().send(request("POST /"));
    H2Wire far = acceptHttp2();
    far.reset(far.next(HEADERS).stream(), Http2Error.INTERNAL_ERROR);
    assertThat(client.message().status()).isEqualTo(502);
    client.send(request("POST /"));
    far.next(HEADERS);
    far.wire.close();
    assertOwnAnswer(client.message(), 502, "connection_terminated");
    assertThat(origin.connections).hasSize(1);
  }

  @Test
  void aBodyThatIsCutOrMissingLooksCut() {
    Wire client = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.headers(far.next(HEADERS).stream(), true, ":status: 200", "content-length: 5");
    assertThat(client.message().status()).isEqualTo(502);

    client.send(request("GET /"));
    far.headers(far.next(HEADERS).stream(), false, ":status: 200")
        .data(5, false, "part")
        .reset(5, Http2Error.NO_ERROR);
    assertThatThrownBy(client::message).isInstanceOf(Wire.Cut.class);
  }

  @Test
  void aClientThatLeavesCancelsOnlyItsStream() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    Wire leaving = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.next(HEADERS);
    leaving.reset();
    assertThat(far.next(RESET).number(0)).isEqualTo((int) Http2Error.CANCEL.code());
    Wire next = rig.connect(port).send(request("GET /"));
    answer(far, far.next(HEADERS).stream(), "same connection");
    assertThat(next.message().body).isEqualTo("same connection");
  }

  @Test
  void aSlowClientStallsItsOwnStreamAndNoOther() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.headers(far.next(HEADERS).stream(), false, ":status: 200");
    String block = noise(16_384);
    int sent = 0;
    while (far.window(3) >= block.length()
        || far.roundTrip().roundTrip().window(3) >= block.length()) {
      far.dataWhenAllowed(3, block);
      assertThat(sent += block.length()).isLessThan(Flood.TOTAL);
    }
    Wire other = rig.connect(port).send(request("GET /"));
    far.headers(far.next(HEADERS).stream(), false, ":status: 200").dataWhenAllowed(5, block);
    far.data(5, true, "");
    assertThat(other.message().body).isEqualTo(block);
  }

  @Test
  void aConnectionThatHasGoneSilentIsNotUsedAgain() {
    backend.responseTimeout(ofMillis(300));
    Wire client = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    answer(far, far.next(HEADERS).stream(), "a");
    client.message();
    assertThat(client.ask("GET /").status()).isEqualTo(504);
    far.wire.endsInReset();
  }

  @Test
  void anUpstreamThatSpeaksOnlyHttp1Is502() {
    origin.serving(wire -> wire.send(head("HTTP/1.1 400 What", "Content-Length: 0")));
    assertOwnAnswer(start().ask("GET /"), 502, "http_protocol_error");
  }

  @Test
  void aWarmConnectionIsUsedAndAllEndWithTheirMember() {
    rig.keepToOneLoop(); // a warm connection serves only the clients of its own loop
    UpstreamPool pool = rig.pool(origin.upstream());
    backend.warmConnections(1).eventLoops(rig.group());
    Wire client = start(pool);
    H2Wire warm = acceptHttp2().roundTrip().roundTrip();
    client.send(request("GET /"));
    answer(warm, warm.next(HEADERS).stream(), "warm");
    assertThat(client.message().body).isEqualTo("warm");
    pool.update(List.of());
    warm.next(GOAWAY);
  }

  @Test
  void aLostConnectionIsOneFailureHoweverManyStreamsItHad() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    List<Wire> clients = List.of(start(), rig.connect(port), rig.connect(port));
    clients.forEach(client -> client.send(request("GET /")));
    H2Wire far = acceptHttp2();
    clients.forEach(client -> far.headers(far.next(HEADERS).stream(), false, ":status: 200"));
    clients.forEach(Wire::readHead);
    far.wire.close();
    Waits.eventually(
        () ->
            assertThat(rig.outcomes())
                .containsExactlyInAnyOrder(Outcome.FAILURE, Outcome.CANCELLED, Outcome.CANCELLED));
  }

  @Test
  void aHeadThatMightEndAConnectionGetsOneOfItsOwnAndBlamesNobody() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    Wire innocent = start().send(request("GET /"));
    H2Wire shared = acceptHttp2();
    shared.next(HEADERS);
    Wire large =
        rig.connect(port)
            .send(request("POST /", "A: " + "a".repeat(4000), "B: " + "b".repeat(4000)));
    H2Wire own = acceptHttp2();
    own.next(HEADERS);
    own.wire.close();
    assertThat(large.message().status()).isEqualTo(502);
    answer(shared, 3, "unharmed");
    assertThat(innocent.message().body).isEqualTo("unharmed");
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.SUCCESS);
  }

  @Test
  void theUnsentRestOfARefusedUploadDoesNotKeepItsStreamOpen() {
    start().send(request("POST /", "Content-Length: 5000") + noise(5000));
    H2Wire far = acceptHttp2(H2Wire.INITIAL_WINDOW, 1000);
    far.next(HEADERS);
    far.next(DATA);
    assertThat(far.headers(3, true, ":status: 403").skipTo(RESET).stream()).isEqualTo(3);
  }

  @Test
  void aDeadlineAlsoReplacesASilentConnection() {
    backend.retry(RetryPolicy.builder().deadline(ofMillis(600)).build());
    Wire client = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    answer(far, far.next(HEADERS).stream(), "a");
    client.message();
    assertThat(client.ask("GET /").status()).isEqualTo(504);
    assertThat(far.skipTo(GOAWAY).number(1)).isZero();
  }

  @Test
  void aStaleConnectionIsReplacedForAnIdempotentRequestAndIsNoFault() {
    Wire client = start().send(request("GET /"));
    H2Wire stale = acceptHttp2();
    answer(stale, stale.next(HEADERS).stream(), "a");
    client.message();
    client.send(request("PUT /", "Content-Length: 4") + "same");
    stale.next(HEADERS);
    stale.wire.reset();

    H2Wire fresh = acceptHttp2();
    answer(fresh, fresh.next(HEADERS).stream(), fresh.body());
    assertThat(client.message().body).isEqualTo("same");
    rig.expectOutcomes(Outcome.SUCCESS, Outcome.SUCCESS);
  }

  @Test
  void aRefusedStreamMovesToAnotherUpstreamUnlessItsBodyWasTooLargeToHold() {
    Origin other = rig.origin();
    Wire client =
        start(origin.upstream(), other.upstream())
            .send(request("POST /", "Content-Length: 3") + "pay");
    H2Wire first = acceptHttp2(H2Wire.INITIAL_WINDOW, 1 << 20).grant(0, 1 << 20);
    first.next(HEADERS);
    first.body();
    first.reset(3, Http2Error.REFUSED_STREAM);
    H2Wire second = server(other.accept());
    answer(second, second.next(HEADERS).stream(), second.body());
    assertThat(client.message().body).isEqualTo("pay");

    Waits.inBackground(
        () -> client.send(request("POST /", "Content-Length: 70000") + Wire.noise(70_000)));
    first.next(HEADERS);
    assertThat(first.body()).hasSize(70_000);
    first.reset(5, Http2Error.REFUSED_STREAM);
    assertThat(client.message().status()).isEqualTo(502);
    second.roundTrip();
  }

  @Test
  void severalInterimResponsesPassBeforeAndDuringTheUpload() {
    Wire client = start().send(request("POST /", "Expect: 100-continue", "Content-Length: 2"));
    H2Wire far = acceptHttp2();
    far.headers(far.next(HEADERS).stream(), false, ":status: 100");
    assertThat(client.readHead().status()).isEqualTo(100);
    client.send("a");
    assertThat(far.next(DATA).payload()).isEqualTo("a");
    far.headers(3, false, ":status: 102");
    assertThat(client.readHead().status()).isEqualTo(102);
    assertThat(rig.outcomes()).isEmpty();
    client.send("b");
    answer(far, 3, far.body());
    assertThat(client.message().body).isEqualTo("b");
  }

  @Test
  void framesThatCrossOurResetAreIgnored() {
    Wire leaving = start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.next(HEADERS);
    leaving.reset();
    far.next(RESET);

    far.headers(3, false, ":status: 200").data(3, false, "late").headers(3, true, "x-end: 1");

    far.roundTrip();
  }

  @Test
  void aGoAwayForAnErrorIsLoggedOnceAndAsText() {
    SharedFailureLog.clear();
    start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.next(HEADERS);
    PrintStream console = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();

    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      far.send(GOAWAY, 0, 0, numbers(3, 0) + "orderly");
      far.send(GOAWAY, 0, 0, numbers(3, 11) + "too_many_pings\nforged");
      far.send(GOAWAY, 0, 0, numbers(3, 11) + "again").roundTrip();
    } finally {
      System.setErr(console);
    }

    assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("GOAWAY")))
        .singleElement()
        .asString()
        .contains("WARN", ":" + origin.port(), "ENHANCE_YOUR_CALM 'too_many_pings\\u000aforged'");
  }

  @Test
  void aResetThatTomcatWouldNotTakeIsSentOnceItWould() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    start().send(request("GET /"));
    H2Wire far = acceptHttp2();
    far.next(HEADERS);
    far.send(H2Wire.PING, 0, 0, numbers(0, 1)).next(H2Wire.PING);
    List<Wire> leaving = Stream.generate(() -> rig.connect(port)).limit(4).toList();
    for (Wire client : leaving) {
      client.send(request("GET /"));
      far.next(HEADERS);
    }

    leaving.forEach(Wire::reset);
    eventually(() -> assertThat(rig.outcomes()).hasSize(4));
    assertThat(Stream.generate(far::next).limit(3)).allMatch(frame -> frame.type() == RESET);
    far.roundTrip();

    far.headers(3, false, ":status: 200").data(3, false, "earns").data(3, false, "credit");
    far.next(RESET);
  }

  @Test
  void aNewConnectionThatAllowsNoStreamsYetIsWaitedFor() {
    backend.dialer(Dialer.builder().http2(true).connectTimeout(Waits.PATIENCE).build());
    Wire client = start().send(request("GET /"));
    H2Wire far = acceptHttp2(MAX_STREAMS, 0).roundTrip();

    far.send(H2Wire.SETTINGS, 0, 0, numbers(MAX_STREAMS, 1).substring(2));

    answer(far, far.next(HEADERS).stream(), "a");
    assertThat(client.message().body).isEqualTo("a");
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aResponseMayHaveHeadersAsLargeAsARequestsInEitherProtocol() {
    origin.answering(request -> Wire.ok("a", "X-Big: " + "b".repeat(60_000)));
    int inner =
        rig.serve(HttpProxy.builder().pool(rig.pool(origin.upstream())).build().initializer());
    Message answer = start(Upstream.of("127.0.0.1", inner)).ask("GET /");
    assertThat(answer.get("x-big")).hasSize(60_000);
  }

  @Test
  void aStatusOfOtherThanThreeDigitsIsMalformed() {
    Wire client = start();
    H2Wire far = null;
    for (String status : List.of("0103", "0200", "20")) {
      client.send(request("GET /"));
      far = far == null ? acceptHttp2() : far;
      int stream = far.skipTo(HEADERS).stream();
      far.headers(stream, false, ":status: " + status).data(stream, true, Wire.ok("forged"));
      assertOwnAnswer(client.message(), 502, "http_protocol_error");
    }
  }
}
