package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any bytes are a response or malformed, and the same one however they are split. */
public class ResponseParserFuzzTest {
  static List<String> seeds() {
    return List.of(
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\nContent-Length: 2, 2\nA b: c\n d\n\nab",
        "HTTP/1.0 200\r\nTransfer-Encoding: chunked\r\n\r\n1 ;a=b\r\nx\r\n0\r\nA : b\r\n\r\n",
        "\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: identity\r\n\r\nuntil the close");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, ISO_8859_1);
    assertThat(ResponseParserTest.decode(text, () -> 1))
        .isEqualTo(ResponseParserTest.decode(text, () -> Integer.MAX_VALUE));
  }
}
