package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FramingTest extends ProxyTest {
  private static final String BODY = noise(200_000);

  @Test
  void bodiesOfEveryFramingShareOneConnectionEachSide() {
    origin.answering(request -> ok(request.body));
    Wire client = start();
    assertThat(client.send(request("PUT /", "Content-Length: 200000") + BODY).message().body)
        .isEqualTo(BODY);
    assertThat(
            client
                .send(request("POST /", CHUNKED) + chunk("a") + chunk(BODY) + chunk(""))
                .message()
                .body)
        .isEqualTo("a" + BODY);
    assertThat(client.ask("GET /").body).isEmpty();
    assertThat(origin.requests.get(2).get("content-length")).isNull();
    assertThat(origin.requests.get(2).get("transfer-encoding")).isNull();
    assertThat(origin.connections).hasSize(1);
  }

  @Test
  void answersWithoutABodyEndAtTheirHead() {
    Wire client = start().send(request("HEAD /"));
    Wire far =
        arrival().send(head("HTTP/1.1 103 Hints") + head("HTTP/1.1 200 OK", "Content-Length: 9"));
    assertThat(client.readHead().status()).isEqualTo(103);
    assertThat(client.readHead().get("content-length")).isEqualTo("9");
    for (String answer : List.of(head("HTTP/1.1 204 None"), head("HTTP/1.1 304 Same", CHUNKED))) {
      client.send(request("GET /"));
      far.readHead();
      far.send(answer);
      assertThat(client.readHead().start).isEqualTo(answer.substring(0, 17));
    }
    rig.expectOutcomes(Outcome.SUCCESS, Outcome.SUCCESS, Outcome.SUCCESS);
  }

  @Test
  void aBodyEndedByClosingReachesAClientThatStaysConnected() {
    Wire client = start().send(request("GET /"));
    arrival().send(head("HTTP/1.0 200 OK") + "all").close();
    assertThat(client.message().body).isEqualTo("all");
    origin.answering("next");
    assertThat(client.ask("GET /").body).isEqualTo("next");
  }

  @Test
  void anHttp10ClientGetsNeitherChunksNorInterimResponses() {
    Wire client = start().send(head("GET / HTTP/1.0", "Connection: keep-alive"));
    Wire far = arrival().send(head("HTTP/1.1 103 Hints") + ok("one"));
    assertThat(client.message().get("connection")).isEqualTo("keep-alive");
    client.send(head("GET / HTTP/1.0", "Connection: keep-alive"));
    far.readHead();
    far.send(head("HTTP/1.1 200 OK", CHUNKED) + chunk("two") + chunk(""));
    assertThat(client.rest()).contains("connection: close").endsWith("\r\n\r\ntwo");
  }

  @Test
  void trailersPassBothWays() {
    origin.answering(
        request -> head("HTTP/1.1 200 OK", CHUNKED) + chunk("b") + "0\r\nX-Down: 2\r\n\r\n");
    Message answer =
        start()
            .send(
                request("POST /", CHUNKED, "TE: gzip, trailers")
                    + chunk("a")
                    + "0\r\nX-Up: 1\r\n\r\n")
            .message();
    assertThat(answer.trailers).containsExactly("X-Down: 2");
    assertThat(origin.requests.get(0).trailers).containsExactly("X-Up: 1");
    assertThat(origin.requests.get(0).get("te")).isEqualTo("trailers");
  }

  @Test
  void eachPieceIsFlushedAsItComesBothWays() {
    Wire client = start().send(request("POST /", CHUNKED));
    Wire far = arrival().send(head("HTTP/1.1 200 OK", CHUNKED));
    client.readHead();
    for (String piece : List.of(chunk("one"), chunk("two"))) {
      client.send(piece);
      assertThat(far.read(piece.length())).isEqualTo(piece);
      far.send(piece);
      assertThat(client.read(piece.length())).isEqualTo(piece);
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() {
    origin.answering(request -> ok(request.target() + request.body));
    List<String> targets = IntStream.range(0, 100).mapToObj(index -> "/" + index).toList();
    Wire client =
        start()
            .send(
                targets.stream()
                    .map(it -> request("PUT " + it, "Content-Length: 1") + "!\r\n")
                    .collect(joining()));
    assertThat(targets)
        .allSatisfy(target -> assertThat(client.message().body).isEqualTo(target + "!"));
  }

  @Test
  void severalInterimResponsesPassBeforeAndDuringTheUpload() {
    Wire client = start().send(request("POST /", "Expect: 100-continue", "Content-Length: 2"));
    Wire far = arrival().send(head("HTTP/1.1 100 Continue"));
    assertThat(client.readHead().status()).isEqualTo(100);
    client.send("a");
    assertThat(far.read(1)).isEqualTo("a");
    far.send(head("HTTP/1.1 102 Processing"));
    assertThat(client.readHead().status()).isEqualTo(102);
    client.send("b");
    far.send(ok(far.read(1)));
    assertThat(client.message().body).isEqualTo("b");
  }

  @Test
  void aRefusalOfAWithheldBodyEndsTheConnection() {
    Wire client = start().send(request("POST /", "Expect: 100-continue", "Content-Length: 2"));
    Wire far = arrival().send(head("HTTP/1.1 401 Who", "Content-Length: 0"));
    assertThat(client.message().get("connection")).isEqualTo("close");
    assertThat(client.rest()).isEmpty();
    assertThat(far.rest()).isEmpty();
  }

  @Test
  void theRestOfARefusedBodyIsNeverReadAsARequest() {
    String smuggled = request("GET /smuggled");
    Wire client = start().send(request("POST /", "Content-Length: " + smuggled.length()));
    arrival().send(head("HTTP/1.1 403 No", "Content-Length: 0"));
    assertThat(client.message().status()).isEqualTo(403);
    origin.answering(request -> ok(request.target()));
    assertThat(client.send(smuggled).ask("GET /next").body).isEqualTo("/next");
    assertThat(origin.requests).hasSize(1);
  }

  @Test
  void aClientThatSendsAllBeforeReadingStillGetsAnEarlyRefusal() {
    Wire client = start().send(request("POST /", "Content-Length: 20000000") + "x");
    CompletableFuture<Wire> sent = inBackground(() -> client.send(noise(19_999_999)));
    arrival().send(head("HTTP/1.1 413 Big", "Content-Length: 0", "Connection: close")).close();
    assertThat(get(sent).message().status()).isEqualTo(413);
  }

  @Test
  void anUploadThatWasAcceptedEarlyStillArrivesWhole() {
    Wire client = start().send(request("POST /", "Content-Length: 200001") + "x");
    Wire far = arrival().send(ok("thanks"));
    assertThat(client.message().body).isEqualTo("thanks");
    assertThat(rig.outcomes()).as("the upload is still load").isEmpty();
    inBackground(() -> client.send(BODY + request("GET /next")));
    assertThat(far.read(200_001)).isEqualTo("x" + BODY);
    rig.expectOutcomes(Outcome.SUCCESS);
    assertThat(nextHead(far).target()).isEqualTo("/next");
  }

  /** A connection that is still writing as the upload ends is closed after that, and not kept. */
  private Message nextHead(Wire far) {
    try {
      return far.readHead();
    } catch (Wire.Cut closed) {
      return origin.accept().readHead();
    }
  }

  @Test
  void anUploadThatWasAcceptedEarlyOutlivesItsClient() {
    int length = 5_000_000;
    Wire client = start().send(request("POST /", "Content-Length: " + length));
    Wire far = arrival().send(ok("thanks"));
    client.message();
    CompletableFuture<Wire> sent = inBackground(() -> client.send(noise(length)).halfClose());
    // Up to what the kernel's buffers hold, the client can finish and leave before any is read.
    sent.copy().completeOnTimeout(client, 500, MILLISECONDS).join();
    assertThat(far.read(length)).isEqualTo(noise(length));
  }

  @Test
  void aSlowReaderHoldsTheSenderBackEitherWay() {
    Wire client = start().send(request("PUT /", "Content-Length: " + Flood.TOTAL));
    Wire far = arrival();
    new Flood(client).expectHeldBack().expectAllAt(far);
    far.send(head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL));
    client.readHead();
    new Flood(far).expectHeldBack().expectAllAt(client);
  }

  @Test
  void whatFollowsAnUnansweredRequestIsNotReadWithoutBound() {
    assumeTrue(!hosted, "the application's codec consumes it");
    Wire client = start().send(request("GET /"));
    arrival();
    new Flood(client).expectHeldBack();
    origin.connections.get(0).reset();
  }

  @Test
  void aHalfClosedClientHasLeftUnlessTheProxyIsToldOtherwise() {
    Wire leaving = start().send(request("GET /"));
    Wire far = arrival();
    assertThat(leaving.halfClose().rest()).isEmpty();
    assertThat(far.rest()).isEmpty();

    settings.answerHalfClosed(true);
    origin.answering(request -> ok(request.target()));
    Wire waiting = start().send(request("GET /1") + request("GET /2")).halfClose();
    assertThat(List.of(waiting.message().body, waiting.message().body)).containsExactly("/1", "/2");
    assertThat(waiting.rest()).isEmpty();

    origin.serving(null);
    Wire slow = start().send(request("GET /")).halfClose();
    Flood download =
        new Flood(arrival().send(head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL)));
    slow.readHead();
    download.expectHeldBack().expectAllAt(slow);
  }

  @Test
  void aBodyEndedByClosingLooksCutToAClientThatHalfClosesMeanwhile() {
    Wire client = start().send(head("GET / HTTP/1.0"));
    arrival().send(head("HTTP/1.1 200 OK") + "part");
    client.readHead();
    assertThat(client.halfClose().endsInReset()).isTrue();
  }

  @Test
  void anEarlyBodyEndedByClosingIsWholeThoughTheUploadIsUnsent() {
    Wire client = start().send(request("PUT /", "Content-Length: " + Flood.TOTAL));
    Wire far = arrival();
    new Flood(client).expectHeldBack();
    far.send(head("HTTP/1.1 413 Big") + "too big").halfClose();
    assertThat(client.message().body).isEqualTo("too big");
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aBodyEndedByClosingIsNotResetByTheRequestsThatFollowIt() {
    Wire client = start().send(head("GET / HTTP/1.0", "Connection: keep-alive"));
    arrival().send(head("HTTP/1.1 200 OK") + "whole").close();
    assertThat(client.message().body).isEqualTo("whole");
    // More than the kernel holds, so it goes only if the proxy still reads.
    assertThatCode(() -> client.send(noise(20_000_000))).doesNotThrowAnyException();
  }

  @Test
  void aStatusWithoutContentLosesWhatTheUpstreamSaidOfOne() {
    Wire client = start().send(request("GET /"));
    Wire far =
        arrival()
            .send(
                head("HTTP/1.1 103 Hints", "Content-Length: 0")
                    + head("HTTP/1.1 204 None", "Content-Length: 5"));
    assertThat(client.readHead().fields).isEmpty();
    assertThat(client.readHead().fields).isEmpty();
    for (String version : List.of("1.1", "1.0", "1.1")) {
      client.send(head("GET / HTTP/" + version, "Host: a", "Connection: keep-alive"));
      far.readHead();
      far.send(head("HTTP/1.1 205 Reset", CHUNKED) + chunk("ab") + "0\r\nX-Late: 1\r\n\r\n");
      Message answer = client.readHead();
      assertThat(answer.start).isEqualTo("HTTP/1.1 205 Reset");
      assertThat(answer.fields).contains("content-length: 0").doesNotContain("connection: close");
    }
  }
}
