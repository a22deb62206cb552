package io.evenkeel.netty.connection.internal.http;

import io.evenkeel.netty.internal.http1.FastPathDecoder;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.util.List;

/**
 * Netty's decoder, relieved of plain responses, told what was asked, and closing the connection on
 * bytes that nobody asked for.
 */
final class ResponseDecoder extends HttpResponseDecoder {
  private final FastPathDecoder plain = new FastPathDecoder();
  private boolean expecting;
  private boolean toHead;
  private boolean heardAnything;

  ResponseDecoder() {
    super(HttpLimits.decoding());
  }

  void expectAnswerTo(HttpMethod method) {
    expecting = true;
    toHead = method.equals(HttpMethod.HEAD);
    heardAnything = false;
  }

  void expectNothing() {
    expecting = false;
  }

  boolean heardAnything() {
    return heardAnything;
  }

  boolean hasUnreadBytes() {
    return actualReadableBytes() > 0;
  }

  /** What followed the 101. The caller releases it. */
  ByteBuf takeUnreadBytes() {
    return hasUnreadBytes()
        ? internalBuffer().readRetainedSlice(actualReadableBytes())
        : Unpooled.EMPTY_BUFFER;
  }

  boolean hasBody(HttpResponse head) {
    return !toHead && Statuses.isFollowedByBody(head.status().code());
  }

  @Override
  protected boolean isContentAlwaysEmpty(HttpMessage message) {
    return !hasBody((HttpResponse) message);
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
    if (!expecting) {
      in.skipBytes(in.readableBytes());
      ctx.close();
    } else if (plain.isInBody()) {
      plain.readBody(in, out);
    } else {
      boolean atStart = !heardAnything;
      heardAnything = true;
      if (!(atStart && plain.readResponse(in, toHead, out))) {
        super.decode(ctx, in, out);
      }
    }
  }
}
