package io.evenkeel.netty.internal.http1;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.message.Statuses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an upstream's responses, by the fast path where it can and otherwise with a {@link
 * ResponseParser}. It closes the connection if bytes arrive while no response is expected. A
 * malformed response is passed on as its exception.
 */
final class ResponseDecoder extends ByteToMessageDecoder {
  /** Each state leads to the next, and any back to IDLE. */
  private enum State {
    IDLE,
    AWAITING_RESPONSE,
    IN_RESPONSE
  }

  private final FastPathDecoder fastPath = new FastPathDecoder();

  /** Null unless the fast path has declined the current response. */
  private @Nullable ResponseParser parser;

  private State state = State.IDLE;
  private boolean toHead;

  void expectResponseTo(HttpMethod method) {
    state = State.AWAITING_RESPONSE;
    toHead = method.equals(HttpMethod.HEAD);
  }

  void expectNothing() {
    state = State.IDLE;
    parser = null;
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
    return internalBuffer().capacity() + (parser == null ? 0 : parser.footprint());
  }

  boolean hasBody(HttpResponse head) {
    return !toHead && Statuses.isFollowedByBody(head.status().code());
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
    if (state == State.IDLE) {
      in.skipBytes(in.readableBytes());
      ctx.close();
    } else if (fastPath.isInBody()) {
      fastPath.readBody(in, out);
    } else if (state == State.AWAITING_RESPONSE) {
      state = State.IN_RESPONSE;
      if (!fastPath.readResponse(in, toHead, out)) {
        parser = new ResponseParser(toHead);
        parse(in, out);
      }
    } else {
      parse(in, out);
    }
  }

  private void parse(ByteBuf in, List<Object> out) {
    try {
      requireNonNull(parser).parse(in, out);
    } catch (MalformedResponseException malformed) {
      expectNothing();
      in.skipBytes(in.readableBytes());
      out.add(malformed);
    }
  }

  @Override
  protected void decodeLast(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
    if (parser != null && parser.endsWithConnection()) {
      out.add(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }
}
