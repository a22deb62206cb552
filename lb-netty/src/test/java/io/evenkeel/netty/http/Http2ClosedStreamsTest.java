package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.GOAWAY;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static io.evenkeel.netty.testing.H2Wire.RESET;
import static io.evenkeel.netty.testing.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http2.Http2Error;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client's frames mean once its stream has ended, in one direction or in both. */
class Http2ClosedStreamsTest extends Http2ClientFixture {
  private static void expectReset(H2Wire client, Http2Error error) {
    assertThat(Http2Error.valueOf(client.next(RESET).number(0))).isEqualTo(error);
  }

  private static void expectGoAway(H2Wire client, Http2Error error) {
    assertThat(Http2Error.valueOf(client.skipTo(GOAWAY).number(1))).isEqualTo(error);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 300})
  void framesThatCrossOurResetAreIgnored(int resetsSince) {
    H2Wire client = start().request(1, false, "POST /");
    arrival().send(head("HTTP/1.1 200 OK", "Content-Length: 9") + "cut").close();
    client.skipTo(RESET);
    for (int count = 0; count < resetsSince; count++) {
      client.request(3 + 2 * count, true, "GET /", "connection: close").next(RESET);
    }

    client.data(1, false, "late").grant(1, 10).headers(1, true, "x-end: 1").roundTrip();
  }

  @Test
  void theRestOfARequestThatWasRefusedAtItsHeadIsIgnored() {
    H2Wire client = start().request(1, false, "POST /", "connection: close");
    expectReset(client, Http2Error.PROTOCOL_ERROR);

    client.data(1, false, "late").headers(1, true, "x-end: 1").roundTrip();
  }

  @Test
  void framesAfterTheClientsOwnResetCostOneResetAndNoConnection() {
    H2Wire client = start().request(1, false, "POST /").reset(1, Http2Error.CANCEL);

    expectReset(client.headers(1, true, "x-end: 1"), Http2Error.STREAM_CLOSED);
    client.data(1, true, "late").roundTrip();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void headersAfterTheRequestsEndResetTheStream(boolean last) {
    H2Wire client = start().request(1, true, "GET /");
    arrival();

    expectReset(client.request(1, last, "GET /"), Http2Error.STREAM_CLOSED);
    client.roundTrip();
  }

  @Test
  void aStreamThatIsUsedTwiceEndsTheConnection() {
    origin.answering("a");
    H2Wire client = start().request(1, true, "GET /");
    client.next(HEADERS);
    client.body();

    expectGoAway(client.request(1, true, "GET /"), Http2Error.STREAM_CLOSED);
  }

  @Test
  void aStreamBelowAnEarlierOneEndsTheConnection() {
    H2Wire client = start().request(5, true, "GET /").request(3, true, "GET /");

    expectGoAway(client, Http2Error.PROTOCOL_ERROR);
  }

  @Test
  void aHeadWithoutAMandatoryPseudoHeaderIsReset() {
    H2Wire client = start();
    client.headers(1, true, ":scheme: http", ":path: /", ":authority: a");
    client.headers(3, true, ":method: GET", ":path: /", ":authority: a");
    client.headers(5, true, ":method: GET", ":scheme: http", ":authority: a");

    for (int count = 0; count < 3; count++) {
      expectReset(client, Http2Error.PROTOCOL_ERROR);
    }
    client.headers(7, true, ":method: CONNECT", ":authority: a:1");
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("501");
  }

  @Test
  void anUploadMayEndShortAfterARedirect() {
    H2Wire client = start().request(1, false, "PUT /", "content-length: 100");
    arrival().send(head("HTTP/1.1 307 Elsewhere", "Content-Length: 0"));
    assertThat(client.next(HEADERS).isLast()).isTrue();

    client.data(1, true, "part").roundTrip();
  }

  /** So curl 7.88 behaves when it is to follow the redirect. */
  @Test
  void anUploadMayGoOnToItsEndAfterARedirectWithoutReadingMore() {
    H2Wire client = start().request(1, false, "PUT /", "content-length: " + 100 * 16_384);
    arrival().send(head("HTTP/1.1 307 Elsewhere", "Content-Length: 5") + "moved");
    client.next(HEADERS);
    assertThat(client.body()).isEqualTo("moved");
    assertThat(client.window(1)).isGreaterThan(100 * 16_384);
    long connectionWindow = client.window(0);

    for (int count = 1; count <= 100; count++) {
      client.data(1, count == 100, Wire.noise(16_384));
    }

    assertThat(client.roundTrip().window(0))
        .as("a frame follows the end")
        .isGreaterThan(connectionWindow);
  }

  @Test
  void anUploadThatEndsShortDuringAnErrorResponseNeverLooksWhole() {
    H2Wire client = start().request(1, false, "PUT /", "content-length: 100", "trailer: x-sum");
    Wire far = arrival().send(head("HTTP/1.1 403 No", "Content-Length: 3"));
    client.next(HEADERS);

    client.data(1, true, "").roundTrip();
    far.send("why");

    assertThat(client.body()).isEqualTo("why");
    assertThat(far.rest()).as("no last chunk").isEmpty();
    client.roundTrip();
  }

  @Test
  void anUploadThatEndsShortDuringASuccessIsReset() {
    H2Wire client = start().request(1, false, "PUT /", "content-length: 100");
    arrival().send(head("HTTP/1.1 200 OK", "Content-Length: 3"));
    client.next(HEADERS);

    expectReset(client.data(1, true, "part"), Http2Error.PROTOCOL_ERROR);
  }
}
