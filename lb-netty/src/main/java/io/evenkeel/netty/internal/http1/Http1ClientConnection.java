package io.evenkeel.netty.internal.http1;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/1 connection to an upstream. It carries one request after another, and decides after
 * each whether it can carry the next.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public final class Http1ClientConnection extends ChannelInboundHandlerAdapter
    implements ChannelAccount.Owner {
  private static final int LAST_FLUSH_SECONDS = 30;

  private final Http1Writer writer = new Http1Writer();
  private final ResponseDecoder decoder = new ResponseDecoder();
  private final KeepAlive keepAlive = new KeepAlive();
  private final Upstream upstream;
  private final Budget firstBudget;
  private final Runnable onIdle;

  private ChannelHandlerContext ctx;
  private ChannelAccount account;
  private Http1ClientStream stream;

  /** Null until the channel fails. Bytes that came before the failure may still be read. */
  private @Nullable Throwable failure;

  private Http1ClientConnection(Upstream upstream, Budget budget, Runnable onIdle) {
    this.upstream = upstream;
    this.firstBudget = budget;
    this.onIdle = onIdle;
  }

  /** Adds the codec to an open channel. {@code onIdle} runs each time it can be used again. */
  public static Http1ClientConnection install(
      Channel channel, Upstream upstream, Budget budget, Runnable onIdle) {
    Http1ClientConnection connection = new Http1ClientConnection(upstream, budget, onIdle);
    channel.pipeline().addLast(connection.writer, connection.decoder, connection);
    return connection;
  }

  /** The stream for the next request, whose memory is charged to this budget. */
  public ClientStream newStream(Budget budget) {
    account.moveTo(budget);
    return stream;
  }

  /**
   * How long the upstream has said that it keeps the connection idle, or {@link Long#MAX_VALUE}.
   */
  public long keepAliveNanos() {
    return keepAlive.timeoutNanos();
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    account = ChannelAccount.claim(ctx, firstBudget, this);
    stream = new Http1ClientStream(this, ctx, account, writer, decoder, upstream);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    stream.close(Cause.CONNECTION_LOST);
  }

  // For the stream.

  void noteKeepAlive(HttpHeaders headers) {
    keepAlive.read(headers);
  }

  boolean hasFailed() {
    return failure != null;
  }

  boolean isUsable() {
    return failure == null && ctx.channel().isActive();
  }

  /** A channel that has failed is never paused, because it closes only once it has been read. */
  void setReading(boolean reading) {
    ChannelConfig config = ctx.channel().config();
    if (reading != config.isAutoRead() && (reading || failure == null)) {
      config.setAutoRead(reading);
    }
  }

  void finishRequest(boolean reusable) {
    if (isUsable() && !flushAll()) {
      Sockets.closeAfterFlush(ctx, LAST_FLUSH_SECONDS);
    } else if (reusable && isUsable() && !decoder.hasUnreadBytes()) {
      setReading(true);
      onIdle.run();
    } else {
      close();
    }
  }

  /** Returns whether the kernel has taken everything. */
  private boolean flushAll() {
    if (Sockets.unsentBytes(ctx.channel()) > 0) {
      account.flushNow();
    }
    return Sockets.unsentBytes(ctx.channel()) == 0;
  }

  void close() {
    decoder.expectNothing();
    ctx.close();
  }

  void upgrade(ChannelHandler leg) {
    ctx.pipeline().addAfter(ctx.name(), null, leg);
    ctx.fireChannelRead(decoder.takeUnreadBytes());
    ctx.pipeline().remove(writer).remove(decoder).remove(this);
  }

  // From the channel.

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    stream.onMessage(message);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    account.setInput(decoder.footprint());
    stream.onReadComplete();
    account.afterRead();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ctx) {
    onFlushed(ctx.channel().isWritable());
  }

  @Override
  public void onFlushed(boolean afterWaiting) {
    if (afterWaiting) {
      stream.onWritable();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    // Some servers send their FIN only once their close_notify has been answered.
    if (AfterCloseNotify.dropInput(ctx, event)) {
      ctx.close();
    }
    ctx.fireUserEventTriggered(event);
  }

  /**
   * This can run inside a write by the stream's owner, so that hears of it only after the close.
   */
  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable thrown) {
    Sockets.log(ctx.channel(), thrown);
    if (thrown instanceof ClosedChannelException && !ctx.channel().isActive()) {
      return; // the close left an upload unsent, which says nothing of how the response ended
    }
    failure = failure == null ? thrown : failure;
    // After an I/O error the channel closes by itself, once what had arrived has been read.
    if (stream.listener == null || !(thrown instanceof IOException)) {
      ctx.close();
    } else {
      setReading(true);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    stream.end(causeOfLoss());
  }

  /** Why a response that is not whole will never be. */
  Cause causeOfLoss() {
    Cause seen = decoder.isAwaitingResponse() ? Cause.CONNECTION_LOST : Cause.INCOMPLETE;
    return failure == null ? seen : Cause.of(failure, seen);
  }

  @Override
  public void onOutOfMemory() {
    decoder.expectNothing();
    stream.end(Cause.OUT_OF_MEMORY);
  }
}
