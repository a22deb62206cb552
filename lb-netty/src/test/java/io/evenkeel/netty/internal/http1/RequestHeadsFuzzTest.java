package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.testing.HttpGrammar;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An HTTP/1 head is refused, or goes on well-formed and framed as it was read. */
public class RequestHeadsFuzzTest {

  static List<String> seeds() {
    return List.of(
        "GET /a HTTP/1.1\r\nHost: [::1]:80\r\nConnection: x, te\r\nX: 1\r\nTE: gzip, trailers\r\n\r\n",
        "POST http://a.test:81?q HTTP/1.1\r\nHost: b%20\r\nContent-Length: 2\r\n\r\nab",
        "PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1;a=b\r\nx\r\n0\r\nA: b\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: h2c, websocket\r\nA: b\r\n c\r\n\r\n",
        "OPTIONS * HTTP/1.0\r\nExpect: 100-continue\r\nKeep-Alive: 1\r\n\r\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    EmbeddedChannel netty = new EmbeddedChannel(new HttpRequestDecoder(HttpLimits.decoding()));
    try {
      netty.writeInbound(Unpooled.wrappedBuffer(input));
      if (netty.inboundMessages().peek() instanceof HttpRequest head) {
        String result = prepared(head, netty.inboundMessages());
        List<Object> plain = new ArrayList<>();
        if (new FastPathDecoder().readRequest(Unpooled.wrappedBuffer(input), plain)) {
          assertThat(prepared((HttpRequest) plain.get(0), netty.inboundMessages()))
              .isEqualTo(result);
        }
      }
    } finally {
      netty.finishAndReleaseAll();
    }
  }

  private static String prepared(HttpRequest head, Collection<Object> parts) {
    boolean readAsChunks = HttpUtil.isTransferEncodingChunked(head);
    long length;
    try {
      length = RequestHeads.prepare(head);
    } catch (Refusal refusal) {
      return refusal.detail();
    }
    HttpGrammar.assertForwardable(head);
    assertThat(length).isEqualTo(readAsChunks ? -1 : HttpUtil.getContentLength(head, 0L));
    assertThat(HttpUtil.isTransferEncodingChunked(head)).isEqualTo(readAsChunks);
    assertThat(head.headers().get("upgrade", "")).doesNotContainPattern("(?i)(^|, )h2c?(/|,|\\z)");
    if (!readAsChunks) {
      assertBodyHas(length, parts);
    }
    return head.method() + " " + head.uri() + " " + head.headers().entries();
  }

  private static void assertBodyHas(long length, Collection<Object> parts) {
    long read = 0;
    for (Object part : parts) {
      read += part instanceof HttpContent piece ? piece.content().readableBytes() : 0;
      if (part instanceof LastHttpContent) {
        assertThat(read).isEqualTo(length);
        return;
      }
    }
    assertThat(read).isLessThan(length);
  }
}
