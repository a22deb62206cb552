package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static io.evenkeel.netty.testing.H2Wire.SETTINGS;
import static io.evenkeel.netty.testing.H2Wire.client;
import static io.evenkeel.netty.testing.H2Wire.frame;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.H2Wire.Frame;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import org.junit.jupiter.api.Test;

/** How messages are translated between an HTTP/2 client and an HTTP/1.1 upstream. */
class Http2ClientTest extends Http2ClientFixture {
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
  void teTrailersIsPassedOnAndHopByHopHeadersAreNot() {
    origin.answering(
        request -> Wire.ok("", "Connection: x-hop", "X-Hop: 1", "Keep-Alive: timeout=5"));
    assertThat(start().request(1, true, "GET /", "te: trailers").next(HEADERS).fields())
        .containsExactly(":status: 200", "content-length: 0");
    assertThat(origin.requests.get(0).get("te")).isEqualTo("trailers");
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
}
