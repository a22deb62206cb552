package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static io.evenkeel.origin.Waits.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.http.Handler;
import io.evenkeel.origin.http.Response;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keep-alive, and where one request ends and the next begins. */
class ConnectionsTest {
  private static final Handler ECHO =
      (request, endpoints) -> Response.text(200, ISO_8859_1.decode(request.content()).toString());
  private static final String CHUNKED = request("POST /", "Transfer-Encoding: chunked");

  @RegisterExtension final Rig rig = new Rig();

  @BeforeEach
  void serve() throws IOException {
    rig.serve(ECHO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP/1.1\r\nHost: a", "HTTP/1.0\r\nConnection: Keep-Alive"})
  void aConnectionIsKeptAlive(String rest) throws IOException {
    Client client = rig.connect();
    for (int i = 0; i < 3; i++) {
      assertThat(client.send("GET / " + rest + "\r\n\r\n").answer().field("Connection"))
          .isEqualTo("keep-alive");
    }
    client.close();
    eventually(() -> assertThat(rig.server.connections()).isZero());
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP/1.1\r\nHost: a\r\nConnection: TE, Close", "HTTP/1.0"})
  void aConnectionIsClosedWhenTheClientWantsThat(String rest) throws IOException {
    Client client = rig.connect().send("GET / " + rest + "\r\n\r\n");
    assertThat(client.answer().field("Connection")).isEqualTo("close");
    assertThat(client.isHungUpOn()).isTrue();
  }

  @Test
  void aClientThatHalfClosesIsStillAnswered() throws IOException {
    Client client = rig.connect().send(request("POST /", "Content-Length: 2") + "hi");
    client.socket.shutdownOutput();
    assertThat(client.answer().body()).isEqualTo("hi");
    assertThat(client.isHungUpOn()).isTrue();
  }

  @Test
  void itDoesNotMatterWhereTheBytesAreCut() throws IOException {
    String first = request("GET /");
    String rest =
        CHUNKED
            + "3;a=\"b\"\r\none\r\nA\r\n, and more\r\n0\r\nChecked: yes\r\n\r\n"
            + request("POST /", "Content-Length: 3")
            + "two";
    Client client = rig.connect();
    for (int cut = 0; cut < rest.length(); cut++) {
      // The first answer shows that the server has read up to the cut.
      assertThat(client.send(first + rest.substring(0, cut)).answer().body()).isEmpty();
      assertThat(client.send(rest.substring(cut)).answer().body()).isEqualTo("one, and more");
      assertThat(client.answer().body()).isEqualTo("two");
    }
  }

  @Test
  void eachRequestThatWaitsToContinueIsToldTo() throws IOException {
    Client client = rig.connect();
    for (int i = 0; i < 2; i++) {
      assertThat(client.ask("POST /", "Content-Length: 2", "Expect: 100-continue").status())
          .isEqualTo(100);
      assertThat(client.send("hi").answer().body()).isEqualTo("hi");
    }
  }

  static List<Arguments> malformed() {
    return List.of(
        argumentSet("no version", "GET /\r\n\r\n", 400),
        argumentSet("no host", "GET / HTTP/1.1\r\n\r\n", 400),
        argumentSet("a port without a host", request("GET http://:80/"), 400),
        argumentSet("two hosts", request("GET /", "Host: other.test"), 400),
        argumentSet("bare line feed", request("GET /", "A: b\nC: d"), 400),
        argumentSet("folded field", request("GET /", "A: b", " c: d"), 400),
        argumentSet("space before a colon", request("GET /", "A : b"), 400),
        argumentSet("signed length", request("POST /", "Content-Length: +1"), 400),
        argumentSet(
            "two lengths", request("POST /", "Content-Length: 1", "Content-Length: 2"), 400),
        argumentSet(
            "two framings",
            request("POST /", "Content-Length: 1", "Transfer-Encoding: chunked"),
            400),
        argumentSet("bad chunk size", CHUNKED + "-1\r\n", 400),
        argumentSet("overlong chunk", CHUNKED + "1\r\nab\r\n", 400),
        argumentSet("large fields", request("GET /", "A: " + "a".repeat(200_000)), 431),
        argumentSet("other coding", request("POST /", "Transfer-Encoding: gzip, chunked"), 501),
        argumentSet("HTTP/2", "PRI * HTTP/2.0\r\n\r\n", 505));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void aMalformedRequestIsTheConnectionsLast(String bytes, int status) throws IOException {
    Client client = rig.connect().send(bytes + request("GET /"));
    assertThat(client.answer().status()).isEqualTo(status);
    assertThat(client.isHungUpOn()).isTrue();
  }

  static List<Arguments> sized() {
    int restOfLine = "GET / HTTP/1.1".length();
    int restOfFields = "Host: origin.test\r\nA: \r\n\r\n".length();
    IntFunction<String> line = size -> request("GET /" + "a".repeat(size - restOfLine));
    IntFunction<String> bytes = size -> request("GET /", "A: " + "a".repeat(size - restOfFields));
    IntFunction<String> fields =
        count -> request("GET /", nCopies(count - 1, "A: b").toArray(String[]::new));
    IntFunction<String> content =
        size -> request("POST /", "Content-Length: " + size) + "a".repeat(size);
    IntFunction<String> chunks =
        size ->
            CHUNKED + "1\r\na\r\n%x\r\n%s\r\n0\r\n\r\n".formatted(size - 1, "a".repeat(size - 1));
    return List.of(
        argumentSet("request line", line, 16 << 10, 414),
        argumentSet("bytes of fields", bytes, 64 << 10, 431),
        argumentSet("number of fields", fields, 200, 431),
        argumentSet("content", content, 1 << 20, 413),
        argumentSet("chunks", chunks, 1 << 20, 413));
  }

  @ParameterizedTest
  @MethodSource("sized")
  void eachLimitOnARequestIsExact(IntFunction<String> ofSize, int most, int status)
      throws IOException {
    assertThat(rig.connect().send(ofSize.apply(most)).answer().status()).isEqualTo(200);
    assertThat(rig.connect().send(ofSize.apply(most + 1)).answer().status()).isEqualTo(status);
  }

  static List<Arguments> shortButCostly() {
    return List.of(
        argumentSet("segments", request("GET " + "/a".repeat(1000))),
        argumentSet("fields", request("GET /", nCopies(190, "a:b").toArray(String[]::new))));
  }

  @ParameterizedTest
  @MethodSource("shortButCostly")
  void aRequestCountsForTheMemoryThatItTakesOnceParsed(String bytes) throws IOException {
    rig.serve(Limits.DEFAULT.withSizes(1 << 20, 0), ECHO);
    assertThat(rig.connect().send(bytes).answer().status()).isEqualTo(503);
    String[] ordinary = nCopies(25, "Some-Field: " + "a".repeat(60)).toArray(String[]::new);
    assertThat(rig.ask("GET /a/b/c/d?e", ordinary).status()).isEqualTo(200);
  }

  @Test
  void largeMessagesShareABoundThatSparesSmallOnes() throws IOException {
    CountDownLatch gate = new CountDownLatch(1);
    rig.serve(
        Limits.DEFAULT.withSizes(1 << 20, 300_000),
        (request, endpoints) -> {
          if (request.target().query().equals("wait")) {
            gate.await();
          }
          return ECHO.handle(request, endpoints);
        });
    String large = "x".repeat(200_000);
    Client holder = rig.connect().send(request("POST /?wait", "Content-Length: 200000") + large);
    eventually(() -> assertThat(rig.stage("handle").busy()).isOne());
    assertThat(rig.connect().post("/", large).status()).isEqualTo(503);
    assertThat(rig.connect().post("/", "small").body()).isEqualTo("small");

    gate.countDown();
    assertThat(holder.answer().body()).isEqualTo(large);
    eventually(() -> assertThat(rig.connect().post("/", large).status()).isEqualTo(200));
  }
}
