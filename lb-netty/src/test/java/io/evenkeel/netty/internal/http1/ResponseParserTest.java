package io.evenkeel.netty.internal.http1;

import static io.evenkeel.netty.testing.Wire.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class ResponseParserTest {
  private static final String CHUNKED =
      head("HTTP/1.1 103 Hints", "Link: a").replace("\r", "")
          + head("HTTP/1.1 200 Fine", "X-A: b", " c", "Transfer-Encoding: chunked")
          + head("3;x=y", "abc", "2 \nde\n0", "X-Sum: 1");

  /** What the decoder makes of the text when it comes in pieces of these lengths. */
  static String decode(String text, IntSupplier pieceLength) {
    ResponseDecoder decoder = new ResponseDecoder();
    decoder.expectResponseTo(HttpMethod.GET);
    StringBuilder seen = new StringBuilder();
    EmbeddedChannel channel =
        new EmbeddedChannel(
            decoder,
            new SimpleChannelInboundHandler<Object>() {
              private boolean interim;

              @Override
              protected void channelRead0(ChannelHandlerContext ctx, Object part) {
                if (part instanceof HttpResponse head) {
                  interim = head.status().code() < 200;
                  seen.append(head.status()).append(head.headers().entries());
                } else if (part instanceof HttpContent piece) {
                  seen.append(piece.content().toString(ISO_8859_1));
                } else {
                  seen.append("<malformed>");
                }
                if (part instanceof LastHttpContent last && !interim) {
                  seen.append(last.trailingHeaders().entries());
                  decoder.expectNothing();
                }
              }
            });
    for (int at = 0, end; at < text.length() && channel.isOpen(); at = end) {
      end = (int) Math.min(text.length(), (long) at + pieceLength.getAsInt());
      channel.writeInbound(Unpooled.copiedBuffer(text.substring(at, end), ISO_8859_1));
    }
    channel.finishAndReleaseAll();
    return seen.toString();
  }

  @Test
  void aResponseIsReadByteByByte() {
    assertThat(decode(CHUNKED, () -> 1))
        .isEqualTo("103 Hints[Link=a]200 Fine[X-A=b c, transfer-encoding=chunked]abcde[X-Sum=1]");
  }

  @Test
  void howADamagedResponseIsSplitMakesNoDifference() {
    SplittableRandom random = new SplittableRandom(13);
    String alphabet = "\r\n \t:;,0af\0\u0001\u00ff";
    for (int round = 0; round < 3000; round++) {
      StringBuilder text = new StringBuilder(CHUNKED);
      for (int edit = random.nextInt(3); edit >= 0; edit--) {
        int at = random.nextInt(text.length());
        text.replace(
            at, at + random.nextInt(2), "" + alphabet.charAt(random.nextInt(alphabet.length())));
      }
      assertThat(decode(text.toString(), () -> random.nextInt(1, 9)))
          .as(text.toString())
          .isEqualTo(decode(text.toString(), () -> Integer.MAX_VALUE));
    }
  }

  @Test
  void whatNeverEndsIsRefusedAtItsLimit() {
    String start = "HTTP/1.1 200 OK\r\n";
    String chunked = start + "Transfer-Encoding: chunked\r\n\r\n";
    for (String endless :
        List.of(
            "\r\n".repeat(2000),
            "HTTP/1.1 200 " + "a".repeat(20_000),
            start + "X: " + "a".repeat(70_000),
            start + "X: a\r\n" + " \r\n".repeat(70_000),
            start + "a\r\n".repeat(1001),
            chunked + "0".repeat(20_000),
            chunked + "1" + "0".repeat(15) + "\r\n",
            chunked + "1\r\nab",
            chunked + "0\r\n" + "X: a\r\n".repeat(1001))) {
      assertThat(decode(endless, () -> 1000)).endsWith("<malformed>");
    }
  }
}
