package io.evenkeel.netty.internal.http1;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.util.AsciiString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an upstream's responses, by the fast path where it can and otherwise with Netty's
 * decoder. It closes the connection if bytes arrive while no response is expected.
 */
final class ResponseDecoder extends HttpResponseDecoder {
  /** Each state leads to the next, and any back to IDLE. */
  private enum State {
    IDLE,
    AWAITING_RESPONSE,
    IN_RESPONSE
  }

  private final FastPathDecoder fastPath = new FastPathDecoder();

  /** Null as long as the fast path has read everything. */
  private @Nullable DecoderFootprint footprint;

  private State state = State.IDLE;
  private boolean toHead;

  ResponseDecoder() {
    super(HttpLimits.decoding());
  }

  void expectResponseTo(HttpMethod method) {
    state = State.AWAITING_RESPONSE;
    toHead = method.equals(HttpMethod.HEAD);
  }

  void expectNothing() {
    state = State.IDLE;
  }

  /** Whether a response is expected and none of it has arrived. */
  boolean isAwaitingResponse() {
    return state == State.AWAITING_RESPONSE;
  }

  boolean hasUnreadBytes() {
    return actualReadableBytes() > 0;
  }

  /** Takes the bytes that followed a 101 response. The caller releases them. */
  ByteBuf takeUnreadBytes() {
    return hasUnreadBytes()
        ? internalBuffer().readRetainedSlice(actualReadableBytes())
        : Unpooled.EMPTY_BUFFER;
  }

  long footprint() {
    return internalBuffer().capacity() + (footprint == null ? 0 : footprint.bytes());
  }

  boolean hasBody(HttpResponse head) {
    return !toHead && Statuses.isFollowedByBody(head.status().code());
  }

  @Override
  protected boolean isContentAlwaysEmpty(HttpMessage message) {
    return !hasBody((HttpResponse) message);
  }

  @Override
  protected AsciiString splitHeaderName(byte[] line, int start, int length) {
    requireNonNull(footprint).onHeader(line);
    return super.splitHeaderName(line, start, length);
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
    if (state == State.IDLE) {
      in.skipBytes(in.readableBytes());
      ctx.close();
    } else if (fastPath.isInBody()) {
      fastPath.readBody(in, out);
    } else {
      boolean atStart = isAwaitingResponse();
      state = State.IN_RESPONSE;
      if (!(atStart && fastPath.readResponse(in, toHead, out))) {
        footprint = footprint == null ? new DecoderFootprint() : footprint;
        int before = in.readableBytes();
        super.decode(ctx, in, out);
        footprint.onDecoded(before - in.readableBytes(), out);
      }
    }
  }
}
