package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalTest extends ProxyTest {
  private void assertRefused(String raw, int status) {
    Wire client = rig.connect(port).send(raw + request("GET /behind"));
    assertOwnAnswer(client.message(), status, "http_request_error");
    assertThat(client.rest()).isEmpty();
  }

  @Test
  void aDoubtfulRequestReachesNoUpstream() {
    start();
    for (String raw :
        List.of(
            request("POST /", "Content-Length: 1", "Content-Length: 1"),
            request("POST /", "Content-Length: +1"),
            request("POST /", "Content-Length: 1", CHUNKED),
            request("POST /", "Content-Length : 1"),
            head("POST / HTTP/1.0", CHUNKED),
            head("GET / HTTP/1.1"),
            head("GET / HTTP/1.1", "Host: a b"),
            head("GET / HTTP/1.1", "Host: user@a"),
            request("GET /", "Host: second"),
            request("GET /", "Sec-WebSocket-Key1: 1", "Sec-WebSocket-Key2: 2"),
            request("GET a"),
            request("GET *"),
            request("GET ftp://a/"),
            request("GET http://user@a/"),
            request("GET http://:80/"),
            head("GET / HTTP/1.1", "Host: :80"),
            head("GET / HTTP/1.1", "Host: [a.test]"),
            head("GET / HTTP/1.1", "Host: 100%"),
            request("POST /", "Transfer-Encoding: chunked, gzip"),
            request("POST /", CHUNKED, CHUNKED),
            "GET / HTTP/1.1\nHost: a\n\n")) {
      assertRefused(raw, 400);
    }
    assertRefused(request("POST /", "Transfer-Encoding: gzip, chunked"), 501);
    assertRefused(request("CONNECT app.test:443"), 501);
    assertRefused(head("GET / HTTP/9.9", "Host: a"), 505);
    assertRefused(request("GET /" + "t".repeat(16_400)), 414);
    assertRefused(request("GET /", "X-Big: " + "b".repeat(65_600)), 431);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aLenientCodecInTheApplicationOpensNoHole() {
    assumeTrue(hosted);
    start();
    HttpDecoderConfig lenient = new HttpDecoderConfig().setUseRfc9112TransferEncoding(false);
    port = rig.host(pipeline -> pipeline.addLast(new HttpServerCodec(lenient), proxy.newHandler()));
    assertRefused(head("POST / HTTP/1.0", CHUNKED, "Content-Length: 1"), 400);
    assertRefused(request("POST /", "Transfer-Encoding: gzip"), 400);
  }

  @Test
  void aBadChunkIsNeverForwardedAsAnEnd() {
    Wire client = start().send(request("POST /", CHUNKED) + chunk("good"));
    Wire far = arrival();
    assertOwnAnswer(client.send("zz\r\n").message(), 400, "http_request_error");
    assertThat(far.rest()).isEqualTo(chunk("good"));
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void anUnfinishedHeadGets408() {
    assumeTrue(!hosted, "the application's codec owns this limit");
    settings.requestHeadTimeout(ofMillis(500));
    origin.answering("a");
    Wire client = start();
    client.ask("GET /");
    assertOwnAnswer(client.send("GET / HT").message(), 408, "http_request_error");
  }

  @Test
  void anIdleClientIsClosedWithoutAWord() {
    settings.idleTimeout(ofMillis(500));
    origin.answering("a");
    Wire client = start();
    client.send(request("GET /") + "\r\n").message();
    assertThat(client.rest()).isEmpty();
  }

  @Test
  void aStalledUploadIsTheClientsFault() {
    settings.idleTimeout(ofMillis(500));
    backend.responseTimeout(ofMillis(20));
    Wire client = start().send(request("POST /", "Content-Length: 9") + "part");
    assertOwnAnswer(client.message(), 408, "http_request_error");
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void aStalledDownloadIsTheClientsFault() {
    settings.idleTimeout(ofMillis(500));
    Wire client = start().send(request("GET /"));
    new Flood(arrival().send(head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL)));
    rig.expectOutcomes(Outcome.CANCELLED);
    assertThatThrownBy(client::message).isInstanceOf(Wire.Cut.class);
  }
}
