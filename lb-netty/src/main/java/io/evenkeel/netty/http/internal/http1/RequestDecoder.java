package io.evenkeel.netty.http.internal.http1;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.http.internal.http2.Http2Client;
import io.evenkeel.netty.internal.http1.FastPathDecoder;
import io.evenkeel.netty.internal.http1.Http1Writer;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.HttpLimits;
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
import java.util.List;

/**
 * Netty's decoder, relieved of plain requests and made to stop after each request. What follows
 * stays bytes, which costs least if it is a long pipeline, and is right if the request turns out to
 * open a tunnel.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class RequestDecoder extends HttpRequestDecoder implements RequestSource {
  private enum State {
    BETWEEN_REQUESTS,
    IN_HEAD,
    IN_BODY,
    HOLDING,
    DISCARDING
  }

  private static final ByteBuf HTTP_2_START =
      Unpooled.wrappedBuffer("PRI * HTTP/2".getBytes(US_ASCII));

  private final HttpSettings settings;
  private final Http1Writer writer;
  private final FastPathDecoder plain = new FastPathDecoder();
  private boolean versionKnown;
  private ChannelHandlerContext ctx;
  private State state = State.BETWEEN_REQUESTS;
  private boolean reading = true;
  private boolean resuming;
  private boolean holdsEndOfInput;

  RequestDecoder(HttpSettings settings, Http1Writer writer) {
    super(HttpLimits.decoding());
    this.writer = writer;
    this.settings = settings;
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
    if (!versionKnown) {
      int length = Math.min(in.readableBytes(), HTTP_2_START.readableBytes());
      versionKnown = !ByteBufUtil.equals(in, in.readerIndex(), HTTP_2_START, 0, length);
      if (!versionKnown) {
        if (length == HTTP_2_START.readableBytes()) {
          switchToHttp2();
        }
        return;
      }
    }
    if (state == State.BETWEEN_REQUESTS) {
      // Some clients end a body with a spare line break, which must not start the head's timer.
      byte first = in.getByte(in.readerIndex());
      if (first == '\r' || first == '\n') {
        in.skipBytes(1);
        return;
      }
      state = State.IN_HEAD;
      if (!plain.readRequest(in, out)) {
        super.decode(ctx, in, out);
      }
    } else if (plain.isInBody()) {
      plain.readBody(in, out);
    } else {
      super.decode(ctx, in, out);
    }
    if (!out.isEmpty()) {
      state = out.get(out.size() - 1) instanceof LastHttpContent ? State.HOLDING : State.IN_BODY;
    }
  }

  /** With or without ALPN, a client that speaks HTTP/2 begins with its preface. */
  private void switchToHttp2() {
    ChannelPipeline pipeline = ctx.pipeline();
    pipeline.remove(writer);
    pipeline.addAfter(ctx.name(), null, Http2Client.serve(settings));
    pipeline.remove(Http1Client.class);
    pipeline.remove(this);
  }

  @Override
  protected void decodeLast(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
    // An unfinished request has nobody left to be refused to.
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
      ctx.fireChannelReadComplete(); // the base class would read on, having produced nothing
    } else {
      super.channelReadComplete(ctx);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
    if (event instanceof ChannelInputShutdownEvent
        && settings.answersHalfClosed()
        && (state == State.HOLDING || resuming)) {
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
    } else if (!resuming) {
      resuming = true;
      ctx.executor().execute(this::resume);
    }
  }

  private void resume() {
    resuming = false;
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
    return !versionKnown;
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
  public long firstRequestNanos(HttpSettings settings) {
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
  public boolean canTunnel() {
    return true;
  }

  @Override
  public void tunnel(ChannelHandler leg) {
    ctx.pipeline().addAfter(ctx.name(), null, leg);
    ctx.pipeline().remove(writer);
    ctx.pipeline().remove(this);
  }

  private void updateReading() {
    boolean wanted = state == State.HOLDING ? actualReadableBytes() < HeldBytes.LIMIT : reading;
    ChannelConfig config = ctx.channel().config();
    if (wanted != config.isAutoRead()) {
      config.setAutoRead(wanted);
    }
  }
}
