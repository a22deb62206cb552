package io.evenkeel.netty.internal.http2;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.internal.channel.Sockets;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection to an upstream, which many exchanges share. */
public final class Http2ClientConnection extends Http2Connection {
  private static final int LAST_USABLE_STREAM = Integer.MAX_VALUE - 4;

  /** Were they all to stall, they would still hold too little to stop the connection's window. */
  private static final int MOST_STREAMS = 1024;

  /** What a peer that names no limit can be trusted to take. Some end the connection over more. */
  public static final long USUAL_HEAD_LIMIT = 8000;

  private final Promise<Channel> ready;
  private long headLimit = USUAL_HEAD_LIMIT;
  private boolean lossReported;
  private boolean retired;

  /** The promise completes with the upstream's first settings, which tell its stream limit. */
  public Http2ClientConnection(Http2Codec.Parts parts, Promise<Channel> ready) {
    super(parts);
    this.ready = ready;
  }

  public static Http2ClientConnection of(Channel channel) {
    return requireNonNull(channel.pipeline().get(Http2ClientConnection.class));
  }

  public boolean hasRoom() {
    return !isSpent()
        && connection().local().canOpenStream()
        && connection().numActiveStreams() < MOST_STREAMS;
  }

  public boolean takesHeadOf(long bytes) {
    return bytes <= headLimit;
  }

  /**
   * Whether the connection is lost, and that has been asked before. It is one failure, not many.
   */
  public boolean isLossKnown() {
    boolean known = lossReported;
    lossReported = !context().channel().isActive();
    return known;
  }

  public boolean isSpent() {
    return retired || !context().channel().isActive();
  }

  public int nextStreamId() {
    int id = connection().local().incrementAndGetNextStreamId();
    retired |= id >= LAST_USABLE_STREAM;
    return id;
  }

  /** Takes no more streams, and closes after the last. */
  public void retire() {
    retired = true;
    if (!hasStreams()) {
      onIdle();
    }
  }

  @Override
  protected void onIdle() {
    if (retired && context().channel().isActive()) {
      // Not from within the frame that closed the last stream.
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
  protected @Nullable Http2Stream accept(int streamId) {
    return null;
  }

  @Override
  protected void onSettings(Http2Settings settings) {
    headLimit = requireNonNullElse(settings.maxHeaderListSize(), headLimit);
    if (ready.isDone()) {
      return;
    }
    if (hasRoom()) {
      // Later, so that the first streams follow the acknowledgement and any further settings.
      context().executor().execute(() -> ready.trySuccess(context().channel()));
    } else {
      ready.tryFailure(new IOException("the upstream allows no streams"));
    }
  }

  @Override
  protected void onGoAway() {
    retire();
  }

  @Override
  protected void onConnectionError(
      ChannelHandlerContext ctx, boolean outbound, Throwable cause, Http2Exception error) {
    retired = true;
    ready.tryFailure(cause);
    super.onConnectionError(ctx, outbound, cause, error);
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) throws Exception {
    ready.tryFailure(new IOException("the upstream hung up instead of speaking HTTP/2"));
    super.channelInactive(ctx);
  }
}
