package io.evenkeel.netty.internal.http2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.testing.HttpGrammar;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An HTTP/2 head is refused, or is fit to be sent on in either version. The input is names and
 * values, each ended by a bar.
 */
public class Http2RequestHeadsFuzzTest {

  static List<String> seeds() {
    String start = ":method|POST|:scheme|https|:path|/a?b|";
    return List.of(
        start + ":authority|a.test:1|cookie|a=1|cookie|b=2|te|trailers|",
        start + "host|[::1]|trailer|x|x|caf\u00e9|",
        ":method|OPTIONS|:scheme|http|:path|*|:authority|a|host|A|");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    HttpRequest head;
    try {
      Http2Headers headers = throughHpack(new String(input, ISO_8859_1).split("\\|", -1));
      // The connection's decoder checks this one, against the stream's frames.
      headers.remove("content-length");
      head = Http2RequestHeads.prepare(headers, input.length % 2 == 0);
    } catch (Http2Exception | Refusal refused) {
      return;
    }
    HttpGrammar.assertForwardable(head);
    assertThat(head.headers())
        .allMatch(header -> header.getValue().equals(header.getValue().trim()));
    assertThat(head.headers().get("host")).isNotEmpty();
    assertThat(head.headers().getAll("cookie")).hasSizeLessThan(2);
    assertThat(head.headers().contains("upgrade")).isFalse();
  }

  private static Http2Headers throughHpack(String[] words) throws Http2Exception {
    ByteBuf block = Unpooled.buffer();
    try {
      for (int at = 0; at + 1 < words.length; at += 2) {
        block.writeByte(0); // a literal name and value, neither of them indexed
        for (String word : List.of(words[at], words[at + 1])) {
          int length = Math.min(word.length(), 126);
          block.writeByte(length).writeCharSequence(word.substring(0, length), ISO_8859_1);
        }
      }
      return new TrimmingHeadersDecoder().decodeHeaders(1, block);
    } finally {
      block.release();
    }
  }
}
