package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseBodyTest extends FeatureTest {
  private static Filter appending(String suffix, int limit) {
    return exchange ->
        exchange.readResponseBody(
            limit,
            head -> !head.headers().contains("x-skip"),
            (head, body) -> body.setText(body.text() + suffix));
  }

  private static Filter doubling() {
    return exchange ->
        exchange.transformResponseBody(
            head ->
                (in, out) -> {
                  byte next = in.readByte();
                  out.writeByte(next).writeByte(next);
                });
  }

  @Test
  void aChangedBodyHasItsOwnLengthAndAWeakTag() {
    origin.answering(any -> ok("hi", "ETag: \"1\"", "Accept-Ranges: bytes", "Repr-Digest: d"));
    Wire client = start(appending("!", 9));
    Message response = client.ask("GET /", "Range: bytes=0-0", "Accept-Encoding: gzip");
    assertThat(response.body).isEqualTo("hi!");
    assertThat(response.get("content-length")).isEqualTo("3");
    assertThat(response.get("etag")).isEqualTo("W/\"1\"");
    assertThat(response.get("accept-ranges")).isNull();
    assertThat(response.get("repr-digest")).isNull();
    assertThat(forwarded().get("range")).isNull();
    assertThat(forwarded().get("accept-encoding")).isEqualTo("identity");
    assertThat(client.ask("GET /").body).isEqualTo("hi!");
  }

  @Test
  void textIsInTheResponsesCharset() {
    origin.answering(any -> ok("é", "Content-Type: text/plain; charset=\"iso-8859-1\""));
    assertThat(start(appending("ü", 9)).ask("GET /").body).isEqualTo("éü");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBodyThatIsEncodedAllTheSameGives502(boolean streamed) {
    origin.answering(any -> ok("bytes", "Content-Encoding: gzip"));
    assertThat(start(streamed ? doubling() : appending("", 9)).ask("GET /").status())
        .isEqualTo(502);
  }

  @Test
  void anUnchangedBodyKeepsItsTag() {
    origin.answering(any -> ok("hi", "ETag: \"1\""));
    assertThat(start(appending("", 9)).ask("GET /").get("etag")).isEqualTo("\"1\"");
  }

  @Test
  void responsesThatTheFilterDoesNotWantStream() {
    origin.answering(any -> ok("far over the limit", "X-Skip: 1"));
    assertThat(start(appending("!", 1)).ask("GET /").body).isEqualTo("far over the limit");
  }

  @Test
  void stepsRunFromTheLastFilterToTheFirst() {
    origin.answering("a");
    Filter stamp =
        exchange ->
            exchange.onResponse(
                head -> head.headers().set("x-length", head.headers().get("content-length")));
    Message response = start(stamp, appending("c", 9), doubling(), appending("b", 9)).ask("GET /");
    assertThat(response.body).isEqualTo("aabbc");
    assertThat(response.get("x-length")).isEqualTo("5");
  }

  @Test
  void trailersSurvive() {
    origin.answering(
        any -> head("HTTP/1.1 200 OK", CHUNKED) + chunk("a") + "0\r\nx-sum: 1\r\n\r\n");
    Message response = start(doubling(), appending("b", 9)).ask("GET /");
    assertThat(response.body).isEqualTo("aabb");
    assertThat(response.trailers).containsExactly("x-sum: 1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBodyOverTheLimitGives502WithTheOtherFiltersHeaders(boolean chunked) {
    origin.answering(
        any -> chunked ? head("HTTP/1.1 200 OK", CHUNKED) + chunk("four") : ok("four"));
    Message response =
        start(Filters.setResponseHeader("x-safe", "1"), appending("", 3)).ask("GET /");
    assertThat(response.status()).isEqualTo(502);
    assertThat(response.get("x-safe")).isEqualTo("1");
    assertLogged("response_too_large");
  }

  @Test
  void aBodyThatBreaksOffWhileItIsHeldGives502() {
    Wire client = start(appending("", 99)).send(request("GET /"));
    Wire far = origin.accept();
    far.readHead();
    far.send(head("HTTP/1.1 200 OK", "Content-Length: 9") + "half").close();
    assertThat(client.message().status()).isEqualTo(502);
  }

  @Test
  void theProxysOwnResponsesAreNotRead() {
    settings.filter(appending("!", 1)).backend(backendOf(new Upstream[0]));
    assertThat(listen().ask("GET /").status()).isEqualTo(503);
  }

  @Test
  void aResponseToHeadDoesNotStateTheOldLength() {
    origin.answering(any -> head("HTTP/1.1 200 OK", "Content-Length: 2", "ETag: \"1\""));
    Message response = start(doubling()).send(request("HEAD /")).readHead();
    assertThat(response.get("content-length")).isNull();
    assertThat(response.get("etag")).isEqualTo("W/\"1\"");
  }

  @Test
  void a304NamesTheTagAsTheClientHasIt() {
    origin.answering(any -> head("HTTP/1.1 304 Not Modified", "ETag: \"1\""));
    Wire client = start(doubling());
    assertThat(client.send(request("GET /", "If-None-Match: W/\"1\"")).readHead().get("etag"))
        .isEqualTo("W/\"1\"");
    assertThat(client.send(request("GET /", "If-None-Match: \"1\"")).readHead().get("etag"))
        .isEqualTo("\"1\"");
  }

  @Test
  void aTransformedBodyStreamsAndACutOneLooksCut() {
    Wire client = start(doubling()).send(request("GET /"));
    Wire far = origin.accept();
    far.readHead();
    far.send(head("HTTP/1.1 200 OK", CHUNKED) + chunk("ab"));
    client.readHead();
    assertThat(client.read(chunk("aabb").length())).isEqualTo(chunk("aabb"));
    far.close();
    assertThat(client.rest()).isEmpty();
  }

  @Test
  void aClientThatDoesNotReadPausesTheUpstream() {
    Filter passing =
        exchange -> exchange.transformResponseBody(head -> (in, out) -> out.writeBytes(in));
    MemoryBudget budget = MemoryBudget.of(64 << 20);
    settings
        .memoryBudget(budget)
        .route(Route.builder().idleTimeout(ofMillis(300)).filter(passing).to(backendOf(origin)));
    String piece = chunk("x".repeat(1 << 16));
    origin.serving(
        far -> {
          far.readHead();
          far.send(head("HTTP/1.1 200 OK", CHUNKED));
          for (int sent = 0; sent < 2000; sent++) {
            far.send(piece);
          }
        });
    listen().send(request("GET /"));
    eventually(() -> assertThat(log).hasSize(1));
    assertThat(log.get(0).bytesSent()).isLessThan(32 << 20);
  }
}
