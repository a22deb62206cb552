package io.evenkeel.netty.internal.channel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.workaround.HalfClosedBoringSsl;
import io.evenkeel.netty.internal.channel.workaround.HalfClosedEpoll;
import io.evenkeel.netty.internal.channel.workaround.HalfClosedNioUnix;
import io.evenkeel.netty.internal.channel.workaround.NioHangUp;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.epoll.AbstractEpollStreamChannel;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Helpers that configure, inspect and close a connection. Call on the channel's event loop. */
public final class Sockets {
  private static final Logger LOG = LoggerFactory.getLogger(Sockets.class);

  private Sockets() {}

  /** Turns on TCP keep-alive, so that a peer that vanished is noticed. */
  public static void keepAlive(Channel channel) {
    if (channel instanceof SocketChannel socket && socket.isOpen()) {
      socket.config().setKeepAlive(true);
    }
  }

  /** Keeps the channel open, and writable, when the peer ends its half of the stream. */
  public static void allowHalfClosure(Channel channel) {
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    if (channel instanceof AbstractEpollStreamChannel
        && channel.pipeline().get(HalfClosedEpoll.class) == null) {
      channel.pipeline().addFirst(new HalfClosedEpoll());
    } else if (channel instanceof NioDomainSocketChannel
        && channel.pipeline().get(HalfClosedNioUnix.class) == null) {
      channel.pipeline().addFirst(new HalfClosedNioUnix());
    }
  }

  /**
   * Closes with a TCP reset, so that the peer cannot mistake a truncated stream for a complete one.
   */
  public static void reset(Channel channel) {
    if (channel instanceof SocketChannel socket && socket.isOpen()) {
      socket.config().setSoLinger(0);
    }
    // Close from below the TLS handler, which would otherwise send close_notify first.
    ChannelHandlerContext tls = channel.pipeline().context(SslHandler.class);
    (tls != null ? tls : channel).close();
  }

  /** Runs the action once all that was written has reached the kernel, or has failed to. */
  public static void afterFlush(ChannelHandlerContext ctx, Runnable action) {
    ctx.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(flushed -> action.run());
  }

  /** Closes once all writes have been sent, or resets if that takes longer than the limit. */
  public static void closeAfterFlush(ChannelHandlerContext ctx, int limitSeconds) {
    Future<?> limit = ctx.executor().schedule(() -> reset(ctx.channel()), limitSeconds, SECONDS);
    ctx.channel().closeFuture().addListener(closed -> limit.cancel(false));
    afterFlush(ctx, ctx::close);
  }

  /** Half-closes the connection once all writes have been sent, and then runs the action. */
  public static void shutdownOutput(ChannelHandlerContext ctx, Runnable then) {
    afterFlush(
        ctx,
        () -> {
          SslHandler tls = ctx.pipeline().get(SslHandler.class);
          if (tls == null) {
            sendFin(ctx.channel(), then);
          } else {
            sendCloseNotify(ctx.channel(), tls)
                .addListener(notified -> sendFin(ctx.channel(), then));
          }
        });
  }

  public static boolean isInputShutdown(Channel channel) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    return (tls != null && tls.sslCloseFuture().isSuccess())
        || (channel instanceof DuplexChannel duplex && duplex.isInputShutdown());
  }

  /** How much of what was written has yet to reach the kernel, with Netty's overhead per write. */
  public static long unsentBytes(Channel channel) {
    ChannelOutboundBuffer output = channel.unsafe().outboundBuffer();
    return output == null ? 0 : output.totalPendingWriteBytes();
  }

  /** Whether the kernel considers the connection closed. False if the transport cannot tell. */
  public static boolean isDead(Channel channel) {
    if (channel instanceof AbstractNioChannel nio) {
      return NioHangUp.hasHappened(nio);
    }
    TcpState kernel = TcpState.of(channel);
    return kernel != null && kernel.isClosed();
  }

  /**
   * Logs an exception that reached the end of a pipeline. One that a peer can cause is routine, and
   * is logged at debug level.
   */
  public static void log(Channel channel, Throwable failure) {
    FailureLog.note(channel, Text.of(failure));
    if (isCausedByPeer(failure)) {
      LOG.debug("{} failed: {}", channel, Text.of(failure));
    } else {
      LOG.warn("Closing {} after an unexpected failure", channel, failure);
    }
  }

  /** Whether the failure is one that a peer or the network can cause. */
  public static boolean isCausedByPeer(Throwable failure) {
    return (failure instanceof IOException || failure instanceof DecoderException)
        && !isOutOfMemory(failure);
  }

  /** Whether the failure is a lack of memory, which Netty's codecs wrap in their own exceptions. */
  public static boolean isOutOfMemory(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(10)
        .anyMatch(OutOfMemoryError.class::isInstance);
  }

  /** How long ago the kernel last sent data; {@link Long#MAX_VALUE} if the transport cannot say. */
  public static long nanosSinceLastSend(Channel channel) {
    TcpState kernel = TcpState.of(channel);
    return kernel == null || kernel.retransmits() > 0
        ? Long.MAX_VALUE
        : MILLISECONDS.toNanos(kernel.millisSinceLastSend());
  }

  private static ChannelFuture sendCloseNotify(Channel channel, SslHandler tls) {
    HalfClosedBoringSsl boringSsl = channel.pipeline().get(HalfClosedBoringSsl.class);
    return boringSsl == null ? tls.closeOutbound() : boringSsl.closeOutbound(channel);
  }

  private static void sendFin(Channel channel, Runnable then) {
    (channel instanceof DuplexChannel duplex ? duplex.shutdownOutput() : channel.close())
        .addListener(sent -> then.run());
  }
}
