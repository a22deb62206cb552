package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.CONTINUATION;
import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.GOAWAY;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static io.evenkeel.netty.testing.H2Wire.INITIAL_WINDOW;
import static io.evenkeel.netty.testing.H2Wire.PING;
import static io.evenkeel.netty.testing.H2Wire.RESET;
import static io.evenkeel.netty.testing.H2Wire.SETTINGS;
import static io.evenkeel.netty.testing.H2Wire.client;
import static io.evenkeel.netty.testing.H2Wire.frame;
import static io.evenkeel.netty.testing.H2Wire.numbers;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.H2Wire.Frame;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http2.Http2Error;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP/2 clients before an HTTP/1.1 upstream. */
class Http2ClientTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final UpstreamPool pool = rig.pool(origin.upstream());
  private final HttpProxy.Builder settings = HttpProxy.builder().pool(pool);
  private HttpProxy proxy;

  private H2Wire start(int... h2Settings) {
    proxy = settings.build();
    return client(rig.connect(rig.serve(proxy.initializer())), h2Settings);
  }

  private Wire arrival() {
    Wire far = origin.accept();
    far.readHead();
    return far;
  }

  @Test
  void headsBodiesAndTrailersAreTranslatedBothWays() {
    H2Wire client =
        start()
            .request(
                1,
                false,
                "POST /caf\u00c3\u00a9?%",
                "cookie: a=1",
                "cookie: b=2",
                "x-forwarded-for: 192.0.2.1")
            .data(1, false, "up")
            .headers(1, true, "x-up: 1");
    Wire far = origin.accept();
    Message seen = far.message();
    assertThat(seen.start).isEqualTo("POST /caf\u00c3\u00a9?% HTTP/1.1");
    assertThat(seen.fields)
        .contains("host: app.test", "cookie: a=1; b=2", "x-forwarded-for: 127.0.0.1");
    assertThat(seen.body + seen.trailers).isEqualTo("up[x-up: 1]");

    far.send(
        head("HTTP/1.1 103 Hints")
            + head("HTTP/1.1 200 OK", "X-Mixed: Yes", "Transfer-Encoding: chunked"));
    far.send(chunk("down") + "0\r\nX-Down: 2\r\n\r\n");
    assertThat(client.next(HEADERS).fields()).containsExactly(":status: 103");
    assertThat(client.next(HEADERS).fields()).containsExactly(":status: 200", "x-mixed: Yes");
    assertThat(client.next(DATA).payload()).isEqualTo("down");
    assertThat(client.next(HEADERS).fields()).containsExactly("x-down: 2");
  }

  @Test
  void noBodyIsInventedEitherWay() {
    origin.answering(
        request ->
            head(
                "HTTP/1.1 200 OK",
                "Content-Length: " + (request.start.startsWith("HEAD") ? 9 : 0)));
    H2Wire client = start();
    assertThat(client.request(1, true, "GET /").next(HEADERS).isLast()).isTrue();
    Frame answer = client.request(3, true, "HEAD /").next(HEADERS);
    assertThat(answer.isLast()).isTrue();
    assertThat(answer.get("content-length")).isEqualTo("9");
    assertThat(origin.requests).allMatch(seen -> seen.get("transfer-encoding") == null);
  }

  @Test
  void aPrefaceThatComesByteByByteIsStillKnown() {
    origin.answering("a");
    Wire wire = rig.connect(rig.serve(settings.build().initializer()));
    "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".chars().forEach(c -> wire.send(Character.toString(c)));
    wire.send(frame(SETTINGS, 0, 0, ""));
    assertThat(wire.read(4).charAt(3)).isEqualTo((char) SETTINGS);
  }

  @Test
  void whatHttp1CouldMisreadNeverReachesIt() {
    H2Wire client = start();
    client.request(1, true, "GET /a HTTP/1.1\r\nX: y");
    client.request(3, true, "GET /", "host: other.test");
    client.request(5, true, "GET /", "x-a: b\r\nx-b: c");
    client.request(7, true, "GET /", "transfer-encoding: chunked");
    client.request(9, true, "POST /", "content-length: 5");
    client.request(11, true, "GET http://other.test/");
    client.headers(13, true, ":method: GET", ":scheme: http", ":path: /");
    client.headers(15, true, ":method: GET /x", ":scheme: http", ":path: /", ":authority: a");
    assertThat(Stream.generate(client::next).filter(frame -> frame.type() != DATA).limit(8))
        .allMatch(frame -> frame.type() == RESET || "400".equals(frame.get(":status")))
        .extracting(Frame::stream)
        .containsExactlyInAnyOrder(1, 3, 5, 7, 9, 11, 13, 15);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void eachStreamIsCountedAndCancelledByItself() {
    H2Wire client = start().request(1, true, "GET /");
    Wire first = arrival();
    client.request(3, true, "GET /");
    Wire second = arrival();
    assertThat(pool.members().get(0).inFlight()).isEqualTo(2);
    client.reset(1, Http2Error.CANCEL);
    assertThat(first.rest()).isEmpty();
    second.send(head("HTTP/1.1 200 OK", "Content-Length: 9") + "cut").close();
    assertThat(client.skipTo(RESET).number(0)).isEqualTo((int) Http2Error.INTERNAL_ERROR.code());
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.FAILURE);
  }

  @Test
  void aLostConnectionReleasesEveryStream() {
    H2Wire client =
        start().request(1, true, "GET /").request(3, false, "POST /").data(3, false, "part");
    arrival();
    arrival();
    client.wire.reset();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.CANCELLED);
  }

  @Test
  void aStalledDownloadHoldsItsUpstreamBackAndNoSibling() {
    H2Wire client = start(INITIAL_WINDOW, 10).request(1, true, "GET /");
    new Flood(arrival().send(head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL)))
        .expectHeldBack();
    client.next(HEADERS);
    assertThat(client.next(DATA).payload()).hasSize(10);
    origin.answering("sibling");
    client.request(3, true, "GET /").next(HEADERS);
    assertThat(client.body()).isEqualTo("sibling");
  }

  @Test
  void aStalledUploadHoldsItsClientBackAndNoSibling() {
    H2Wire client = start().request(1, false, "PUT /").roundTrip();
    arrival();
    String block = noise(16_384);
    int sent = 0;
    while (client.window(1) >= block.length()
        || client.roundTrip().roundTrip().window(1) >= block.length()) {
      client.dataWhenAllowed(1, block);
      assertThat(sent += block.length()).isLessThan(Flood.TOTAL);
    }
    origin.answering(request -> ok(String.valueOf(request.body.length())));
    client.request(3, false, "PUT /");
    IntStream.range(0, 100).forEach(count -> client.dataWhenAllowed(3, block));
    client.data(3, true, "").next(HEADERS);
    assertThat(client.body()).isEqualTo("1638400");
  }

  @Test
  void aClientThatNeverOpensItsWindowLosesTheStream() {
    settings.idleTimeout(ofMillis(500));
    origin.answering("more than the window");
    assertThat(start(INITIAL_WINDOW, 1).request(1, true, "GET /").skipTo(RESET).stream()).isOne();
  }

  @Test
  void aRefusedUploadIsAnsweredAndThenDeclined() {
    settings.filter(Filters.maxBodySize(10));
    H2Wire client = start().request(1, false, "PUT /", "content-length: 1000000");
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("413");
    client.body();
    IntStream.range(0, 5).forEach(count -> client.dataWhenAllowed(1, noise(16_384)));
    assertThat(client.next(RESET).number(0)).isZero();
  }

  @Test
  void massCancellationEndsNoConnectionButAFloodDoes() {
    origin.answering("a");
    H2Wire client = start();
    IntFunction<String> openAndCancel =
        index ->
            client.requestFrame(2 * index + 1, true, "GET /")
                + frame(RESET, 0, 2 * index + 1, numbers(8));
    client.wire.send(IntStream.range(0, 2000).mapToObj(openAndCancel).collect(joining()));
    client.request(4001, true, "GET /");
    assertThat(
            Stream.generate(client::next)
                .filter(frame -> frame.stream() == 4001)
                .findFirst()
                .orElseThrow()
                .get(":status"))
        .isEqualTo("200");
    assertThat(origin.requests).hasSizeLessThan(100);

    expectCutOff(
        client, () -> IntStream.range(2001, 12_000).mapToObj(openAndCancel).collect(joining()));
  }

  @Test
  void aSettingsFloodEndsTheConnection() {
    expectCutOff(start(), () -> frame(SETTINGS, 0, 0, "").repeat(2000));
  }

  @Test
  void aContinuationFloodEndsTheConnection() {
    expectCutOff(
        start(), () -> frame(HEADERS, 0, 1, "") + frame(CONTINUATION, 0, 1, "").repeat(2000));
    expectCutOff(
        start(),
        () -> frame(HEADERS, 0, 1, "") + frame(CONTINUATION, 0, 1, noise(16_384)).repeat(20));
  }

  private static void expectCutOff(H2Wire client, Supplier<String> flood) {
    String bytes = flood.get();
    inBackground(() -> client.wire.send(bytes));
    assertThatThrownBy(() -> client.skipTo(-1)).isInstanceOf(Wire.Cut.class);
  }

  @Test
  void drainingTakesWhatWasOnItsWayAndThenNamesTheLastStream() {
    H2Wire client = start().request(1, true, "GET /");
    Wire first = arrival();
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThat(client.next(GOAWAY).number(0)).isEqualTo(Integer.MAX_VALUE);
    Frame ping = client.next(PING);
    client.request(3, true, "GET /").send(PING, 1, 0, ping.payload());
    assertThat(client.next(GOAWAY).payload()).isEqualTo(numbers(3, 0));

    for (Wire far : List.of(first, arrival())) {
      far.send(ok("done"));
      client.next(HEADERS);
      assertThat(client.body()).isEqualTo("done");
    }
    assertThat(client.wire.endsInReset()).isFalse();
    client.wire.close();
    get(done);
  }

  @Test
  void aRequestWithABodyThatCrossesTheLastGoAwayHarmsNoOther() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    proxy.shutdown(Duration.ZERO, ofHours(1));
    client.next(GOAWAY);
    client.send(PING, 1, 0, client.next(PING).payload());
    assertThat(client.next(GOAWAY).number(0)).isOne();

    client.request(3, false, "POST /").data(3, true, "late").send(PING, 0, 0, "12345678");
    client.skipTo(PING);
    far.send(ok("done"));

    assertThat(client.next(HEADERS).stream()).isOne();
    assertThat(client.body()).isEqualTo("done");
    assertThat(origin.connections).hasSize(1);
  }

  @Test
  void anIdleConnectionGetsGoAway() {
    settings.idleTimeout(ofMillis(300));
    assertThat(start().next(GOAWAY).number(1)).isZero();
  }

  @Test
  void aDownloadThatKeepsMovingOutlastsTheTimeout() {
    settings.idleTimeout(ofMillis(700));
    origin.answering(noise(200_000));
    H2Wire client = start(INITIAL_WINDOW, 1).request(1, true, "GET /");
    client.next(HEADERS);
    // One byte per poll, for twice the timeout.
    await()
        .during(ofMillis(1400))
        .pollInterval(ofMillis(30))
        .until(() -> client.grant(1, 1).next().type() == DATA);
  }

  @Test
  void aGrpcCallWithAWrongHeadGetsAGrpcStatus() {
    assertThat(
            start()
                .request(1, true, "POST no-slash", "content-type: application/grpc")
                .next(HEADERS)
                .fields())
        .contains(":status: 200", "grpc-status: 13");
  }

  @Test
  void severalInterimResponsesPassAndTheLeaseLastsUntilTheFinalOneEnds() {
    H2Wire client =
        start().request(1, false, "POST /", "expect: 100-continue", "content-length: 2");
    Wire far = arrival().send(head("HTTP/1.1 100 Continue"));
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("100");
    client.data(1, false, "a");
    assertThat(far.read(1)).isEqualTo("a");
    far.send(head("HTTP/1.1 102 Processing") + head("HTTP/1.1 200 OK", "Content-Length: 1"));
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("102");
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("200");
    assertThat(pool.members().get(0).inFlight()).isOne();
    client.data(1, true, "b");
    far.send(far.read(1));
    assertThat(client.body()).isEqualTo("b");
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void teTrailersIsPassedOnAndHopByHopFieldsAreNot() {
    origin.answering(
        request -> Wire.ok("", "Connection: x-hop", "X-Hop: 1", "Keep-Alive: timeout=5"));
    assertThat(start().request(1, true, "GET /", "te: trailers").next(HEADERS).fields())
        .containsExactly(":status: 200", "content-length: 0");
    assertThat(origin.requests.get(0).get("te")).isEqualTo("trailers");
  }

  @Test
  void aStreamOutlivesAReloadAndTheNextOneFollowsIt() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    proxy.reconfigure(HttpProxy.builder().pool(rig.pool(rig.origin().answering("new").upstream())));
    client.request(3, true, "GET /").next(HEADERS);
    assertThat(client.body()).isEqualTo("new");
    far.send(Wire.ok("old"));
    assertThat(client.next(HEADERS).stream()).isOne();
    assertThat(client.body()).isEqualTo("old");
  }

  @Test
  void theEndOfTheGraceCutsOpenStreams() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    Waits.get(proxy.shutdown(Duration.ZERO, Duration.ofMillis(20)));
    assertThat(client.wire.endsInReset()).isTrue();
    assertThat(far.rest()).isEmpty();
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void aHeadThatHttp2CallsMalformedIsRefused() {
    H2Wire client = start();
    client.request(1, true, "GET /", "x-a: b ");
    client.request(3, true, "GET /", "cookie: a=1", "cookie: \tb=2");
    client.request(5, true, "GET /", ":protocol: websocket");
    client.headers(7, true, ":method: GET", ":scheme: ftp", ":path: /", ":authority: a");
    client.headers(9, true, ":method: GET", ":scheme: http", ":path: /", ":authority: :80");

    assertThat(Stream.generate(client::next).filter(frame -> frame.type() != DATA).limit(5))
        .allMatch(frame -> frame.type() == RESET || "400".equals(frame.get(":status")))
        .extracting(Frame::stream)
        .containsExactlyInAnyOrder(1, 3, 5, 7, 9);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aPseudoFieldAmongTheTrailersResetsTheStream() {
    H2Wire client = start().request(1, false, "POST /");
    Wire far = arrival();

    client.headers(1, true, ":path: /other");

    assertThat(client.next(RESET).number(0)).isEqualTo((int) Http2Error.PROTOCOL_ERROR.code());
    assertThat(far.rest()).isEmpty();
  }

  @Test
  void whatHttp2ForbidsInAResponseIsLeftOut() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    far.send(
        head("HTTP/1.1 103 Hints", "Content-Length: 0")
            + head("HTTP/1.1 204 None", "Content-Length: 5"));
    assertThat(client.next(HEADERS).fields()).containsExactly(":status: 103");
    assertThat(client.next(HEADERS).fields()).containsExactly(":status: 204");

    client.request(3, true, "GET /");
    far.readHead();
    far.send(
        head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked", "A: b", " ")
            + "0\r\nTE: gzip\r\nC: d\r\n\r\n");
    assertThat(client.next(HEADERS).fields()).containsExactly(":status: 200", "a: b");
    assertThat(client.next(HEADERS).fields()).containsExactly("c: d");
  }

  @Test
  void aGrpcMessageIsPercentEncoded() {
    settings.filter(
        exchange ->
            exchange.respond(
                new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, new HttpResponseStatus(403, "Ferm\u00e9\t100%"))));

    assertThat(
            start()
                .request(1, true, "POST /", "content-type: application/grpc")
                .next(HEADERS)
                .fields())
        .contains("grpc-status: 7", "grpc-message: 403 Ferm%C3%A9%09100%25");
  }

  @Test
  void a205HasNoContentWhoeverMadeIt() {
    origin.answering(request -> head("HTTP/1.1 205 Reset", "Content-Length: 2") + "ab");
    settings.route(
        Route.builder()
            .pathPrefix("/own")
            .filter(
                exchange ->
                    exchange.respond(
                        new DefaultFullHttpResponse(
                            HttpVersion.HTTP_1_1,
                            HttpResponseStatus.RESET_CONTENT,
                            Unpooled.wrappedBuffer(new byte[2]))))
            .build());
    H2Wire client = start();
    assertThat(client.request(1, true, "GET /").next(HEADERS).fields())
        .containsExactly(":status: 205", "content-length: 0");
    assertThat(client.body()).isEmpty();
    Frame own = client.request(3, true, "GET /own").next(HEADERS);
    assertThat(own.get("content-length")).isNull();
    assertThat(own.isLast()).isTrue();
  }

  @Test
  void hostAndAuthorityMayDifferByTheSchemesOwnPort() {
    origin.answering(request -> ok(request.get("host")));
    H2Wire client = start();
    assertThat(client.request(1, true, "GET /", "host: APP.test:80").next(HEADERS).get(":status"))
        .isEqualTo("200");
    assertThat(client.body()).isEqualTo("app.test");
    client
        .headers(
            3, true, ":method: GET", ":scheme: https", ":path: /", ":authority: a:443", "host: a:")
        .next(HEADERS);
    assertThat(client.body()).isEqualTo("a:443");
    assertThat(client.request(5, true, "GET /", "host: app.test:443").next(HEADERS).get(":status"))
        .isEqualTo("400");
  }

  @Test
  void aHeadTooLargeToReadIsAnsweredAndRecordedLikeAnyOtherRefusal() {
    List<Access> ended = new CopyOnWriteArrayList<>();
    settings.accessListener(ended::add);
    origin.answering("a");
    // All but the first are one byte each, which points into the compression table.
    String[] fields = Collections.nCopies(30, "x-big: " + "b".repeat(3000)).toArray(String[]::new);
    H2Wire client = start();
    Frame answer = client.request(1, true, "GET /", fields).next(HEADERS);
    assertThat(answer.get(":status")).isEqualTo("431");
    assertThat(answer.get("proxy-status")).startsWith("evenkeel; error=http_request_error");
    assertThat(answer.isLast()).isTrue();
    Waits.eventually(() -> assertThat(ended).hasSize(1));
    assertThat(client.request(3, true, "GET /").skipTo(HEADERS).get(":status")).isEqualTo("200");
  }

  @Test
  void theStreamLimitHoldsBeforeTheClientHasAcknowledgedIt() {
    settings.filter(exchange -> exchange.waitFor(new CompletableFuture<>(), never -> {}));
    H2Wire client = start();
    IntStream.rangeClosed(0, 128).forEach(index -> client.request(2 * index + 1, true, "GET /"));
    Frame refusal = client.next(RESET);
    assertThat(refusal.stream()).isEqualTo(257);
    assertThat(refusal.number(0)).isEqualTo((int) Http2Error.REFUSED_STREAM.code());
  }

  @Test
  void answersDoNotPileUpForAClientThatResetsItsStreamsAndNeverReads() throws InterruptedException {
    Semaphore handled = new Semaphore(0);
    CompletableFuture<Channel> connection = new CompletableFuture<>();
    String large = "~".repeat(60_000);
    settings.filter(
        exchange -> {
          if (connection.complete(exchange.channel())) {
            exchange.channel().closeFuture().addListener(closed -> handled.release());
          }
          exchange.onResponse(response -> response.headers().set("x-large", large));
          exchange.onEnd(handled::release);
          exchange.respond(HttpResponseStatus.OK);
        });
    H2Wire client = start();
    for (int stream = 1; stream < 2000; stream += 2) {
      client.request(stream, true, "GET /");
      assertThat(handled.tryAcquire(Waits.PATIENCE.toSeconds(), SECONDS)).isTrue();
      if (!get(connection).isOpen()) {
        return;
      }
      client.reset(stream, Http2Error.CANCEL);
    }
    throw new AssertionError("60 MB of heads are waiting to be sent");
  }

  @Test
  void theBodyOfAStreamPastTheLimitCostsNoOtherStream() {
    settings.filter(exchange -> exchange.waitFor(new CompletableFuture<>(), never -> {}));
    H2Wire client = start();
    IntStream.range(0, 128).forEach(index -> client.request(2 * index + 1, true, "GET /"));

    client.request(257, false, "POST /").data(257, false, "a").headers(257, true, "x-end: 1");
    client.request(259, false, "POST /").reset(259, Http2Error.CANCEL);

    assertThat(framesUpToAPing(client))
        .allMatch(frame -> frame.type() == RESET && frame.stream() >= 257)
        .first()
        .matches(frame -> frame.number(0) == Http2Error.REFUSED_STREAM.code());
  }

  @ParameterizedTest
  @ValueSource(strings = {"connection: close", "X-Upper: 1", "te: gzip", ":unknown: 1"})
  void theBodyAfterAMalformedHeadCostsNoOtherStream(String field) {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();

    client.request(3, false, "POST /", field).data(3, true, "a");

    assertThat(framesUpToAPing(client)).isNotEmpty().allMatch(frame -> frame.stream() == 3);
    far.send(Wire.ok("a"));
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("200");
  }

  private static List<Frame> framesUpToAPing(H2Wire client) {
    client.send(H2Wire.PING, 0, 0, numbers(0, 0));
    return Stream.generate(client::next)
        .peek(frame -> assertThat(frame.type()).as("%s", frame).isNotEqualTo(H2Wire.GOAWAY))
        .takeWhile(frame -> frame.type() != H2Wire.PING)
        .toList();
  }

  @Test
  void stalledStreamsCannotFillTheWindowOfAnUpstreamThatNamesNoLimit() {
    Dialer dialer = Dialer.builder().connectTimeout(Waits.PATIENCE).http2(true).build();
    Backend backend = rig.own(Backend.builder().dialer(dialer).build(pool));
    int port = rig.serve(HttpProxy.builder().backend(backend).build().initializer());
    for (int count = 0; count < 9; count++) {
      H2Wire client = client(rig.connect(port));
      IntStream.range(0, 120).forEach(index -> client.request(2 * index + 1, true, "GET /"));
    }

    H2Wire first = H2Wire.server(origin.accept());
    IntStream.range(0, 1024).forEach(count -> first.next(HEADERS));

    H2Wire.server(origin.accept()).next(HEADERS);
    // Netty renews the connection's window only while less than half of it is held.
    assertThat(1024 * first.roundTrip().window(3)).isLessThan(first.window(0) / 2);
  }
}
