package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The plain reader may decline anything, but what it reads it must read as Netty does. */
class FastPathDecoderTest {
  private static final List<String> REQUESTS =
      List.of(
          "GET / HTTP/1.1\r\nHost: a.test\r\n\r\n",
          "GET /a?b=%20c HTTP/1.0\r\nAccept: text/html, */*;q=0.8\r\nEmpty: \r\n\r\n",
          "POST /p HTTP/1.1\r\nhost: a\r\nContent-Length: 11\r\nX-!: caf\u00e9 \u0085\r\n\r\n"
              + "hello world",
          "PUT /p HTTP/1.1\r\nContent-Length: 0\r\nConnection: keep-alive\r\n\r\n",
          "OPTIONS * HTTP/1.1\r\nCookie: " + "k=v; ".repeat(120) + "k=v\r\nHost: a\r\n\r\n");
  private static final List<String> RESPONSES =
      List.of(
          "HTTP/1.1 200 OK\r\nServer: a/1.0\r\nContent-Length: 5\r\n\r\nhello",
          "HTTP/1.0 404 No such thing\r\ncontent-length: 0\r\n\r\n",
          "HTTP/1.1 200 \r\nSet-Cookie: a\r\nSet-Cookie: b\r\nContent-Length: 2\r\n\r\nok",
          "HTTP/1.1 304 Not Modified\r\nContent-Length: 70\r\n\r\n",
          "HTTP/1.1 204 No Content\r\n\r\n");
  private static final List<String> SPLICES =
      List.of(
          "\r\n",
          "\r\n\r\n",
          "\r\n ",
          "Content-Length: 3\r\n",
          "content-length: 3, 3\r\n",
          "Content-Length: +3\r\n",
          "Content-Length: 99999999999999999999\r\n",
          "Transfer-Encoding: chunked\r\n",
          "Sec-WebSocket-Key1: a\r\nSec-WebSocket-Key2: b\r\n",
          "Upgrade: websocket\r\nConnection: upgrade\r\n");

  @ParameterizedTest
  @EnumSource
  void readsOrdinaryMessagesItself(HeadReading kind) {
    for (String message : samples(kind)) {
      assertThat(kind.compare(message.getBytes(ISO_8859_1), message.length())).as(message).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void agreesWithNettyWhereverTheInputIsSplit(HeadReading kind) {
    for (String message : samples(kind)) {
      byte[] two = (message + message).getBytes(ISO_8859_1);
      int head = message.indexOf("\r\n\r\n") + 4;
      for (int split = 1; split <= two.length; split++) {
        assertThat(kind.compare(two, split)).isEqualTo(split >= head);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUEST", "RESPONSE"})
  void agreesWithNettyOnEveryChangeOfOneByte(HeadReading kind) {
    int read = 0;
    for (String message : samples(kind).subList(0, 3)) {
      for (int at = 0; at < message.length(); at++) {
        byte[] changed = message.getBytes(ISO_8859_1);
        for (int octet = 0; octet < 256; octet++) {
          changed[at] = (byte) octet;
          read += kind.compare(changed, changed.length) ? 1 : 0;
        }
      }
    }
    assertThat(read).isGreaterThan(5000);
  }

  @ParameterizedTest
  @EnumSource
  void agreesWithNettyOnRandomEdits(HeadReading kind) {
    Random random = new Random(9112);
    int read = 0;
    for (int round = 0; round < 10_000; round++) {
      StringBuilder text = new StringBuilder(samples(kind).get(random.nextInt(5)));
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        switch (random.nextInt(4)) {
          case 0 -> text.deleteCharAt(at);
          case 1 -> text.insert(at, " \t\r\n:,0\0\177".charAt(random.nextInt(9)));
          case 2 -> text.insert(at, SPLICES.get(random.nextInt(SPLICES.size())));
          default ->
              text.insert(text.indexOf("\n") + 1, SPLICES.get(random.nextInt(SPLICES.size())));
        }
      }
      byte[] input = (text + "GET / HTTP/1.1\r\n\r\n").getBytes(ISO_8859_1);
      read += kind.compare(input, input.length - random.nextInt(20)) ? 1 : 0;
    }
    assertThat(read).isGreaterThan(500);
  }

  @Test
  void leavesLargeHeadsToNetty() {
    String line = "GET / HTTP/1.1\r\n";
    assertThat(readsRequest(line + "A: " + "a".repeat(8000) + "\r\n\r\n")).isTrue();
    assertThat(readsRequest(line + "A: " + "a".repeat(8192) + "\r\n\r\n")).isFalse();
    assertThat(readsRequest(line + "A: a\r\n".repeat(128) + "\r\n")).isTrue();
    assertThat(readsRequest(line + "A: a\r\n".repeat(129) + "\r\n")).isFalse();
  }

  private static boolean readsRequest(String request) {
    return HeadReading.REQUEST.compare(request.getBytes(ISO_8859_1), request.length());
  }

  private static List<String> samples(HeadReading kind) {
    return kind == HeadReading.REQUEST ? REQUESTS : RESPONSES;
  }
}
