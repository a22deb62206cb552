package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the plain reader takes, it reads as Netty's decoder does. */
public class FastPathDecoderFuzzTest {

  static List<String> seeds() {
    return List.of(
        "GET /a?b HTTP/1.1\r\nHost: a.test\r\nEmpty: \r\n\r\n",
        "POST / HTTP/1.0\r\nContent-Length: 5\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\nhello",
        "PUT / HTTP/1.1\r\nCookie: "
            + "k=v;".repeat(125)
            + "\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nX: caf\u00e9\r\n\r\nokHTTP",
        "HTTP/1.0 304 Same as ever\r\nContent-Length: 70\r\n\r\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    for (HeadReading kind : HeadReading.values()) {
      kind.compare(input, input.length);
      kind.compare(input, input.length * 7 / 8);
    }
  }
}
