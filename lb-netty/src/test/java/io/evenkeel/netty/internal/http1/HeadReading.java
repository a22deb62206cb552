package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads the first message of some input twice: with the plain reader, and with Netty's decoder. */
enum HeadReading {
  REQUEST,
  RESPONSE,
  RESPONSE_TO_HEAD;

  /**
   * Fails if the two differ. Only the bytes before {@code split} are there at first.
   *
   * @return whether the plain reader took the message
   */
  boolean compare(byte[] input, int split) {
    ByteBuf in = Unpooled.wrappedBuffer(input).writerIndex(split);
    FastPathDecoder plain = new FastPathDecoder();
    List<Object> ours = new ArrayList<>();
    if (!(this == REQUEST
        ? plain.readRequest(in, ours)
        : plain.readResponse(in, this == RESPONSE_TO_HEAD, ours))) {
      assertThat(in.readerIndex() + ours.size()).isZero();
      return false;
    }
    for (int arrived : new int[] {split, input.length}) {
      if (in.writerIndex(arrived).isReadable() && plain.isInBody()) {
        plain.readBody(in, ours);
      }
    }
    String read = describe(ours, in);
    String expected = byNetty(Unpooled.wrappedBuffer(input));
    if (!read.equals(expected)) {
      assertThat(read).as(HexFormat.of().formatHex(input)).isEqualTo(expected);
    }
    return true;
  }

  private String byNetty(ByteBuf in) {
    Step decoder = this == REQUEST ? new Requests() : new Responses(this == RESPONSE_TO_HEAD);
    List<Object> parts = new ArrayList<>();
    for (int before = -1; in.isReadable() && in.readerIndex() > before; ) {
      before = in.readerIndex();
      assertThatCode(() -> decoder.decode(null, in, parts)).doesNotThrowAnyException();
      if (!parts.isEmpty() && parts.get(parts.size() - 1) instanceof LastHttpContent) {
        break;
      }
    }
    return describe(parts, in);
  }

  private static String describe(List<Object> parts, ByteBuf in) {
    StringBuilder text = new StringBuilder();
    for (Object part : parts) {
      text.append(((HttpObject) part).decoderResult().isSuccess() ? "" : "<refused>");
      if (part instanceof HttpRequest request) {
        text.append(request.method()).append('|').append(request.uri()).append('|');
      } else if (part instanceof HttpResponse response) {
        text.append(response.status()).append('|');
      }
      if (part instanceof HttpMessage head) {
        text.append(head.protocolVersion());
        head.headers().forEach(header -> text.append('\n').append(header).append('|'));
        Headers.recycle(head.headers());
      }
      if (part instanceof HttpContent content) {
        text.append(content.content().toString(ISO_8859_1));
        text.append(content instanceof LastHttpContent ? "<end>" : "");
        content.release();
      }
    }
    return text + " after " + in.readerIndex();
  }

  private interface Step {
    void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception;
  }

  private static final class Requests extends HttpRequestDecoder implements Step {
    Requests() {
      super(HttpLimits.decoding());
    }

    @Override
    public void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
      super.decode(ctx, in, out);
    }
  }

  private static final class Responses extends HttpResponseDecoder implements Step {
    private final boolean toHead;

    Responses(boolean toHead) {
      super(HttpLimits.decoding());
      this.toHead = toHead;
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
      return toHead || super.isContentAlwaysEmpty(message);
    }

    @Override
    public void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
      super.decode(ctx, in, out);
    }
  }
}
