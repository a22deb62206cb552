package io.evenkeel.netty.internal.channel.workaround;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an epoll channel writable after its peer has half-closed.
 *
 * <p>Netty 4.2.21 takes a socket out of the epoll set once it wants no event, but goes on believing
 * that it is there. The next write that has to wait, or the next {@code read()}, then fails with
 * ENOENT. A new registration starts clean, so after a half-close each flush gets one.
 */
public final class HalfClosedEpoll extends ChannelDuplexHandler {
  private boolean halfClosed;

  /** Whether data has been written since the last flush, before or after the half-close. */
  private boolean unflushed;

  /** The new registration while it is under way, and otherwise null. */
  private @Nullable ChannelFuture renewal;

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      halfClosed = true;
      // Netty also takes the socket out of the epoll set if a flush uses up its spin count.
      ctx.channel().config().setWriteSpinCount(Integer.MAX_VALUE);
    }
    ctx.fireUserEventTriggered(event);
  }

  @Override
  public void read(ChannelHandlerContext ctx) {
    if (!halfClosed) {
      ctx.read();
    }
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    unflushed |= !(message instanceof ByteBuf data) || data.isReadable();
    ctx.write(message, promise);
  }

  @Override
  public void flush(ChannelHandlerContext ctx) {
    if (renewal != null) {
      return; // the renewal flushes when it completes
    }
    boolean mayWait = halfClosed && unflushed && ctx.channel().isActive();
    unflushed = false;
    if (mayWait) {
      renew(ctx);
    } else {
      ctx.flush();
    }
  }

  private void renew(ChannelHandlerContext ctx) {
    ChannelPromise registered = ctx.newPromise();
    renewal = registered;
    registered.addListener(
        done -> {
          renewal = null;
          ctx.flush();
        });
    ctx.deregister().addListener(done -> ctx.channel().eventLoop().register(registered));
  }

  /**
   * Delays a close until the renewal is done, because a channel that closes while it is
   * unregistered never tells its handlers.
   */
  @Override
  public void close(ChannelHandlerContext ctx, ChannelPromise promise) {
    if (renewal == null) {
      ctx.close(promise);
    } else {
      renewal.addListener(done -> ctx.close(promise));
    }
  }

  @Override
  public void channelUnregistered(ChannelHandlerContext ctx) {
    if (!halfClosed || !ctx.channel().isOpen()) {
      ctx.fireChannelUnregistered();
    }
  }

  @Override
  public void channelRegistered(ChannelHandlerContext ctx) {
    if (!halfClosed) {
      ctx.fireChannelRegistered();
    }
  }
}
