package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Responses that break a rule, but that real servers send and whose meaning is plain. */
class ImperfectResponseTest extends ProxyTest {
  private static final String HELLO_IN_CHUNKS = chunk("hello") + chunk("");

  private Wire client;

  @BeforeEach
  void startWithoutEjection() {
    client = start(rig.pool(pool -> pool.ejection(Ejection.off()), origin.upstream()));
  }

  /** The upstream answers with these bytes, on a connection of their own. */
  private Message relayed(String response) {
    client.send(request("GET /"));
    Wire far = arrival().send(response);
    Message answer = client.message();
    far.halfClose().endsInReset();
    return answer;
  }

  @Test
  void flawedFramingIsRepaired() {
    for (String response :
        List.of(
            "HTTP/1.1 200 OK\nContent-Length: 5\n\nhello",
            "HTTP/2.0 200 OK\r\nContent-Length: 5\r\n\r\nhello",
            "\r\nHTTP/1.1 200\r\nContent-Length: 005\r\n\r\nhello",
            "HTTP/1.1  200  OK\r\nContent-Length : 5 \r\n\r\nhello",
            "HTTP/1.1 200 OK\nTransfer-Encoding: Chunked\n\n5\nhello\n0\n\n",
            head("HTTP/1.1 200 OK", CHUNKED) + "5  \t\r\nhello\r\n0 \r\n\r\n",
            head("HTTP/1.1 200 OK", CHUNKED) + "0".repeat(20) + "5 ; a=b\r\nhello\r\n0\r\n\r\n")) {
      Message answer = relayed(response);
      assertThat(answer.status() + answer.body).as(response).isEqualTo("200hello");
      assertThat(answer.all("content-length")).as(response).isSubsetOf("5");
    }
  }

  @Test
  void aConnectionWhoseFramingWasInDoubtIsNotReused() {
    for (String response :
        List.of(
            head("HTTP/1.1 200 OK", "Content-Length: 5", "Content-Length: 5") + "hello",
            head("HTTP/1.1 200 OK", "Content-Length: 5, 5") + "hello",
            head("HTTP/1.1 200 OK", "Content-Length: 3", CHUNKED) + HELLO_IN_CHUNKS,
            head("HTTP/1.1 200 OK", "Content-Length: 5", "Transfer-Encoding: identity") + "hello",
            head("HTTP/1.0 200 OK", "Connection: keep-alive", CHUNKED) + HELLO_IN_CHUNKS)) {
      client.send(request("GET /"));
      Wire far = arrival().send(response);
      Message answer = client.message();
      assertThat(answer.body).as(response).isEqualTo("hello");
      assertThat(answer.get("content-length")).as(response).isIn("5", null);
      assertThat(answer.get("connection")).as(response).isNull();
      assertThat(far.rest()).isEmpty();
    }
  }

  @Test
  void aHeaderWithoutAValidNameIsDroppedAndNeverBecomesAnother() {
    Message answer =
        relayed(
            head(
                    "HTTP/1.1 200 OK",
                    "Location hint: /x",
                    " folded into it",
                    "Content-Length hint: 1",
                    "no colon",
                    ": no name",
                    "X-Spaced : a",
                    "X-Folded: b",
                    "\t c",
                    "X-Control: d\u0001\u00e9",
                    CHUNKED)
                + chunk("hello")
                + head("0", "Digest hint: x", "Content-Length: 9", "X-Sum: 1"));
    assertThat(answer.fields)
        .containsExactly(
            "X-Spaced: a", "X-Folded: b c", "X-Control: d \u00e9", "transfer-encoding: chunked");
    assertThat(answer.body + answer.trailers).isEqualTo("hello[X-Sum: 1]");
  }

  @Test
  void whatHasNoPlainMeaningIs502() {
    for (String response :
        List.of(
            head("HTTP/1.1 200 OK", "Content-Length: +1"),
            head("HTTP/1.1 200 OK", "Content-Length:"),
            head("HTTP/1.1 200 OK", "Content-Length: 1, 2"),
            head("HTTP/1.1 200 OK", CHUNKED, CHUNKED),
            head("HTTP/1.1 200 OK", "X-A: b\rSet-Cookie: c"),
            head("HTTP/1.1 200 OK", "X-A: b\0c"),
            head("HTTP/0.9 200 OK"),
            head("HTTP/1.1 099 Low"),
            "\u0015\u0003\u0003")) {
      assertOwnAnswer(relayed(response), 502, "http_protocol_error");
    }
  }

  @Test
  void aChunkMayBeLargerThan2GiB() {
    client.send(request("GET /"));
    arrival().send(head("HTTP/1.1 200 OK", CHUNKED) + "100000000\r\nfirst");
    client.readHead();
    assertThat(client.read(chunk("first").length())).isEqualTo(chunk("first"));
  }

  @Test
  void anUpgradeMustBeOneThatWasOffered() {
    client.send(request("GET /", UPGRADE));
    arrival().send(head("HTTP/1.1 101 Switching", "Connection: Upgrade", "Upgrade: h2c"));
    assertOwnAnswer(client.message(), 502, "http_protocol_error");

    client.send(request("GET /", UPGRADE));
    arrival().send(head("HTTP/1.1 101 Switching", "Connection: Upgrade", "Upgrade: WebSocket/13"));
    assertThat(client.readHead().status()).isEqualTo(101);
  }

  @Test
  void a426KeepsTheProtocolsThatItAsksFor() {
    Message answer = relayed(head("HTTP/1.1 426 Upgrade Required", UPGRADE, "Content-Length: 0"));
    assertThat(answer.get("upgrade")).isEqualTo("websocket");
    assertThat(answer.get("connection")).isEqualTo("upgrade");
  }
}
