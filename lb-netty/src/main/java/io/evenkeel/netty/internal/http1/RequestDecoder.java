package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a client's requests, by the fast path where it can and otherwise with Netty's decoder. It
 * stops after each request and leaves the rest undecoded. That takes the least memory when a client
 * pipelines, and keeps the bytes intact if the request opens a tunnel.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class RequestDecoder extends HttpRequestDecoder implements RequestSource {
  /** Each state leads to the next, HOLDING back to BETWEEN_REQUESTS, and any to DISCARDING. */
  private enum State {
    /** The bytes so far could be the start of HTTP/2's preface. */
    VERSION_UNKNOWN,
    BETWEEN_REQUESTS,
    IN_HEAD,
    IN_BODY,
    /** A whole request has been passed on, and what follows waits for its response. */
    HOLDING,
    DISCARDING
  }

  private static final ByteBuf HTTP_2_START =
      Unpooled.wrappedBuffer("PRI * HTTP/2".getBytes(US_ASCII));

  private final boolean answersHalfClosed;
  private final Supplier<ChannelHandler> http2;
  private final Http1Writer writer;
  private final FastPathDecoder fastPath = new FastPathDecoder();

  /** Null as long as the fast path has read everything. */
  private @Nullable DecoderFootprint footprint;

  private ChannelHandlerContext ctx;
  private State state = State.VERSION_UNKNOWN;
  private boolean reading = true;
  private boolean resumeScheduled;

  /** Whether a half-close is being held back until the requests before it have been served. */
  private boolean holdsEndOfInput;

  RequestDecoder(Http1Writer writer, boolean answersHalfClosed, Supplier<ChannelHandler> http2) {
    super(HttpLimits.decoding());
    this.writer = writer;
    this.answersHalfClosed = answersHalfClosed;
    this.http2 = http2;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    updateReading();
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
    if (state == State.DISCARDING) {
      in.skipBytes(in.readableBytes());
      return;
    }
    if (state == State.HOLDING) {
      return;
    }
    if (state == State.VERSION_UNKNOWN) {
      int length = Math.min(in.readableBytes(), HTTP_2_START.readableBytes());
      if (ByteBufUtil.equals(in, in.readerIndex(), HTTP_2_START, 0, length)) {
        if (length == HTTP_2_START.readableBytes()) {
          switchToHttp2();
        }
        return;
      }
      state = State.BETWEEN_REQUESTS;
    }
    if (state == State.BETWEEN_REQUESTS) {
      // Some clients end a body with a spare line break, which must not start the head's timer.
      byte first = in.getByte(in.readerIndex());
      if (first == '\r' || first == '\n') {
        in.skipBytes(1);
        return;
      }
      state = State.IN_HEAD;
      if (!fastPath.readRequest(in, out)) {
        decodeByNetty(in, out);
      }
    } else if (fastPath.isInBody()) {
      fastPath.readBody(in, out);
    } else {
      decodeByNetty(in, out);
    }
    if (!out.isEmpty()) {
      state = out.get(out.size() - 1) instanceof LastHttpContent ? State.HOLDING : State.IN_BODY;
    }
  }

  private void decodeByNetty(ByteBuf in, List<Object> out) throws Exception {
    footprint = footprint == null ? new DecoderFootprint() : footprint;
    int before = in.readableBytes();
    super.decode(ctx, in, out);
    footprint.onDecoded(before - in.readableBytes(), out);
  }

  @Override
  protected AsciiString splitHeaderName(byte[] line, int start, int length) {
    requireNonNull(footprint).onHeader(line);
    return super.splitHeaderName(line, start, length);
  }

  @Override
  public long footprint() {
    return internalBuffer().capacity() + (footprint == null ? 0 : footprint.bytes());
  }

  /**
   * Replaces the HTTP/1 handlers with HTTP/2's. The preface decides this, since every HTTP/2 client
   * sends it, with or without ALPN.
   */
  private void switchToHttp2() {
    ChannelPipeline pipeline = ctx.pipeline();
    pipeline.remove(writer);
    pipeline.addAfter(ctx.name(), null, http2.get());
    pipeline.remove(Http1ServerConnection.class);
    pipeline.remove(this);
  }

  @Override
  protected void decodeLast(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
    // The client has gone, so an unfinished request needs no error response.
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
    super.channelRead(ctx, message);
    if (!ctx.isRemoved()) {
      updateReading();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) throws Exception {
    if (state == State.HOLDING) {
      ctx.fireChannelReadComplete(); // the base class would ask for another read
    } else {
      super.channelReadComplete(ctx);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
    if (event instanceof ChannelInputShutdownEvent
        && answersHalfClosed
        && (state == State.HOLDING || resumeScheduled)) {
      holdsEndOfInput = true;
    } else {
      super.userEventTriggered(ctx, event);
    }
  }

  @Override
  public void next() {
    state = State.BETWEEN_REQUESTS;
    reading = true;
    if (actualReadableBytes() == 0 && !holdsEndOfInput) {
      updateReading();
    } else if (!resumeScheduled) {
      resumeScheduled = true;
      ctx.executor().execute(this::resume);
    }
  }

  private void resume() {
    resumeScheduled = false;
    if (ctx.isRemoved() || !ctx.channel().isActive()) {
      return;
    }
    try {
      channelRead(ctx, Unpooled.EMPTY_BUFFER);
      ctx.fireChannelReadComplete();
      if (holdsEndOfInput) {
        holdsEndOfInput = false;
        userEventTriggered(ctx, ChannelInputShutdownEvent.INSTANCE);
      }
    } catch (Exception failure) {
      ctx.fireExceptionCaught(failure);
    }
  }

  @Override
  public boolean hasInput() {
    return state == State.IN_HEAD || actualReadableBytes() > 0;
  }

  @Override
  public boolean isStalled() {
    return state == State.VERSION_UNKNOWN;
  }

  @Override
  public boolean isInHead() {
    return state == State.IN_HEAD;
  }

  @Override
  public void setReading(boolean reading) {
    if (reading != this.reading) {
      this.reading = reading;
      updateReading();
    }
  }

  @Override
  public void discardInput() {
    state = State.DISCARDING;
    reading = true;
    updateReading();
  }

  @Override
  public long firstRequestNanos(Acceptor.Settings settings) {
    return Math.min(settings.requestHeadNanos(), settings.idleNanos());
  }

  @Override
  public void sendHead(HttpResponse head) {
    writer.sendResponse(head);
  }

  @Override
  public void sendContent(HttpContent content) {
    writer.sendContent(content);
  }

  @Override
  public boolean canUpgrade() {
    return true;
  }

  @Override
  public void upgrade(ChannelHandler relay) {
    ctx.pipeline().addAfter(ctx.name(), null, relay);
    ctx.pipeline().remove(writer);
    ctx.pipeline().remove(this);
  }

  /** Reading past a whole request is what notices a client that leaves. */
  private boolean mayReadAhead() {
    int ahead = actualReadableBytes();
    return ahead == 0 || ahead < ChannelAccount.queueLimitOf(ctx.channel());
  }

  private void updateReading() {
    boolean wanted = state == State.HOLDING ? mayReadAhead() : reading;
    ChannelConfig config = ctx.channel().config();
    if (wanted != config.isAutoRead()) {
      config.setAutoRead(wanted);
    }
  }
}
