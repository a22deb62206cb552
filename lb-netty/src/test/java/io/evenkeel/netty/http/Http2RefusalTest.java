package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.CONTINUATION;
import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static io.evenkeel.netty.testing.H2Wire.RESET;
import static io.evenkeel.netty.testing.H2Wire.SETTINGS;
import static io.evenkeel.netty.testing.H2Wire.client;
import static io.evenkeel.netty.testing.H2Wire.frame;
import static io.evenkeel.netty.testing.H2Wire.numbers;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.noise;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.H2Wire.Frame;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2Error;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an HTTP/2 client may not send, and that a refusal costs no other stream. */
class Http2RefusalTest extends Http2ClientFixture {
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
  void aRefusedUploadIsAnsweredAndThenDeclined() {
    settings.filter(Filters.maxBodySize(10));
    H2Wire client = start().request(1, false, "PUT /", "content-length: 1000000");
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("413");
    client.body();
    IntStream.range(0, 33).forEach(count -> client.dataWhenAllowed(1, noise(16_384)));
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
  void aGrpcCallWithAWrongHeadGetsAGrpcStatus() {
    assertThat(
            start()
                .request(1, true, "POST no-slash", "content-type: application/grpc")
                .next(HEADERS)
                .fields())
        .contains(":status: 200", "grpc-status: 13");
  }

  @Test
  void aHeadThatHttp2CallsMalformedIsRefused() {
    H2Wire client = start();
    client.request(1, true, "GET /", "x-a: b\0");
    client.request(3, true, "GET /", "cookie: a=1", "cookie: \nb=2");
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
  void aPseudoHeaderAmongTheTrailersResetsTheStream() {
    H2Wire client = start().request(1, false, "POST /");
    Wire far = arrival();

    client.headers(1, true, ":path: /other");

    assertThat(client.next(RESET).number(0)).isEqualTo((int) Http2Error.PROTOCOL_ERROR.code());
    assertThat(far.rest()).isEmpty();
  }

  @Test
  void aHeadTooLargeToReadIsAnsweredAndRecordedLikeAnyOtherRefusal() {
    List<Access> ended = new CopyOnWriteArrayList<>();
    settings.accessListener(ended::add);
    origin.answering("a");
    // All but the first are one byte each, which points into the compression table.
    String[] headers = Collections.nCopies(30, "x-big: " + "b".repeat(3000)).toArray(String[]::new);
    H2Wire client = start();
    Frame answer = client.request(1, true, "GET /", headers).next(HEADERS);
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
          exchange.respond(HttpResponseStatus.OK);
          handled.release();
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
  void theBodyAfterAMalformedHeadCostsNoOtherStream(String header) {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();

    client.request(3, false, "POST /", header).data(3, true, "a");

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
}
