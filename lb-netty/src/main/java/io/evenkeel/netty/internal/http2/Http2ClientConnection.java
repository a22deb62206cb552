package io.evenkeel.netty.internal.http2;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection to an upstream, which many attempts share. */
public final class Http2ClientConnection extends Http2Connection {
  /** What a peer that names no limit can be trusted to take. Some end the connection over more. */
  public static final long USUAL_HEAD_LIMIT = 8000;

  private static final int LAST_USABLE_STREAM = Integer.MAX_VALUE - 4;

  /** Were they all to stall, they would still hold too little to use up the connection's window. */
  private static final int MOST_STREAMS = 1024;

  private static final long PING_TIMEOUT = SECONDS.toNanos(1);

  /** The transitions lead only downward. */
  private enum State {
    OPEN,
    /** It takes no more streams, and closes after the last. */
    RETIRED,
    /** It has closed, and one of its streams has reported that as the upstream's failure. */
    LOSS_REPORTED
  }

  private final Promise<Channel> ready;
  private State state = State.OPEN;
  private long headLimit = USUAL_HEAD_LIMIT;
  private @Nullable Future<?> pingTimeout;

  /** A gRPC server ends a connection over repeated PINGs with no response between them. */
  private boolean mayPing = true;

  private Http2ClientConnection(Http2Codec.Parts parts, Promise<Channel> ready) {
    super(parts);
    this.ready = ready;
  }

  /**
   * Adds the codec. The promise completes with the upstream's settings, which limit its streams.
   */
  public static void install(Channel channel, Budget budget, Promise<Channel> ready) {
    channel
        .pipeline()
        .addLast(Http2Codec.forClient(budget, parts -> new Http2ClientConnection(parts, ready)));
  }

  /** Null unless the channel speaks HTTP/2. */
  public static @Nullable Http2ClientConnection find(Channel channel) {
    return channel.pipeline().get(Http2ClientConnection.class);
  }

  /** A stream whose memory is charged to this budget. The caller must send its head at once. */
  public ClientStream newStream(Upstream upstream, Budget budget) {
    account().moveTo(budget);
    adjustWindow();
    return new Http2ClientStream(this, upstream);
  }

  public boolean hasRoom() {
    return !isRetired()
        && connection().local().canOpenStream()
        && connection().numActiveStreams() < MOST_STREAMS;
  }

  public boolean takesHeadOf(long bytes) {
    return bytes <= headLimit;
  }

  /** False if the connection is lost and this was asked before: it is one failure, not many. */
  public boolean reportFailure() {
    boolean first = state != State.LOSS_REPORTED;
    if (!channel().isActive()) {
      state = State.LOSS_REPORTED;
    }
    return first;
  }

  public boolean isRetired() {
    return state != State.OPEN || !channel().isActive();
  }

  /** Takes no more streams, and closes after the last. */
  public void retire() {
    stopTakingStreams();
    if (!hasStreams()) {
      onIdle();
    }
  }

  private void stopTakingStreams() {
    state = state == State.OPEN ? State.RETIRED : state;
  }

  int nextStreamId() {
    int id = connection().local().incrementAndGetNextStreamId();
    if (id >= LAST_USABLE_STREAM) {
      stopTakingStreams();
    }
    return id;
  }

  /** Asks the upstream for a sign of life, and retires the connection if none comes. */
  void checkLiveness() {
    if (pingTimeout != null || isRetired()) {
      return;
    }
    ChannelHandlerContext ctx = context();
    if (mayPing) {
      encoder().writePing(ctx, false, 0, ctx.newPromise());
    } else {
      // Empty settings must be acknowledged just as a PING must.
      encoder().writeSettings(ctx, new Http2Settings(), ctx.newPromise());
    }
    mayPing = false;
    flushSoon();
    pingTimeout = ctx.executor().schedule(this::retire, PING_TIMEOUT, NANOSECONDS);
  }

  private void cancelPingTimeout() {
    if (pingTimeout != null) {
      pingTimeout.cancel(false);
      pingTimeout = null;
    }
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
    cancelPingTimeout();
    super.decode(ctx, in, out);
  }

  @Override
  void onStreamFrame() {
    mayPing = true;
  }

  @Override
  void onIdle() {
    if (state == State.RETIRED && channel().isActive()) {
      // Closing from within the frame that ended the last stream would confuse Netty's codec.
      context().executor().execute(this::sayGoodbye);
    }
  }

  private void sayGoodbye() {
    ChannelHandlerContext ctx = context();
    goAway(ctx, 0, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, ctx.newPromise());
    flush(ctx);
    Sockets.closeAfterFlush(ctx, 1);
  }

  @Override
  @Nullable Http2Stream<?> accept(int streamId) {
    return null;
  }

  @Override
  void onSettings(Http2Settings settings) {
    headLimit = requireNonNullElse(settings.maxHeaderListSize(), headLimit);
    if (ready.isDone()) {
      return;
    }
    if (hasRoom()) {
      // The first streams should follow the acknowledgement, and any further settings in this read.
      context().executor().execute(() -> ready.trySuccess(channel()));
    } else {
      ready.tryFailure(new IOException("the upstream allows no streams"));
    }
  }

  @Override
  void onGoAway() {
    retire();
  }

  @Override
  public void onError(ChannelHandlerContext ctx, boolean outbound, Throwable failure) {
    if (Sockets.isOutOfMemory(failure)) {
      ready.tryFailure(failure);
    }
    super.onError(ctx, outbound, failure);
  }

  @Override
  protected void onConnectionError(
      ChannelHandlerContext ctx, boolean outbound, Throwable cause, Http2Exception error) {
    stopTakingStreams();
    ready.tryFailure(cause);
    super.onConnectionError(ctx, outbound, cause, error);
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) throws Exception {
    cancelPingTimeout();
    ready.tryFailure(new IOException("the upstream hung up instead of speaking HTTP/2"));
    super.channelInactive(ctx);
  }
}
