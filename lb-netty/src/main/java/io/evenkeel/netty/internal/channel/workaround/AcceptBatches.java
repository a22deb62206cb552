package io.evenkeel.netty.internal.channel.workaround;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator.ExtendedHandle;
import io.netty.channel.epoll.AbstractEpollServerChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.util.AttributeKey;
import java.util.concurrent.RejectedExecutionException;

/**
 * Lets a listener accept all the clients that wait, however busy its event loop is. Confined to
 * that loop.
 *
 * <p>Netty 4.2.21's epoll listener accepts one client in each turn of the loop: it goes on only if
 * the last read filled its buffer, and for that compares the new socket's number with 1. With a
 * thousand busy connections a turn takes tens of milliseconds, and new clients are shut out.
 */
public final class AcceptBatches extends ChannelInboundHandlerAdapter {
  private static final AttributeKey<Boolean> INSTALLED =
      AttributeKey.valueOf(AcceptBatches.class, "installed");

  /** Netty's limit for one turn, which is too few when the turns are long. */
  private static final int NETTY_LIMIT = 16;

  private static final int LIMIT = 256;

  /** A batch ends with an accept that fails, so short turns do not each get one. */
  private static final long PAUSE = MILLISECONDS.toNanos(1);

  private long lastBatchAt;
  private boolean inBatch;

  private AcceptBatches() {}

  /** Adds this to the listener that accepted the client, once. Any thread may call it. */
  public static void installOnListenerOf(Channel client) {
    Channel listener = client.parent();
    if ((listener instanceof ServerSocketChannel || listener instanceof AbstractEpollServerChannel)
        && !listener.hasAttr(INSTALLED)
        && listener.attr(INSTALLED).setIfAbsent(true) == null) {
      try {
        listener.pipeline().addFirst(new AcceptBatches());
      } catch (RejectedExecutionException loopEnded) {
        // The listener was closed with its loop.
      }
    }
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    lastBatchAt = ctx.executor().ticker().nanoTime() - PAUSE;
    RecvByteBufAllocator accepts = ctx.channel().config().getRecvByteBufAllocator();
    if (accepts instanceof MaxMessagesRecvByteBufAllocator limited
        && limited.maxMessagesPerRead() == NETTY_LIMIT) {
      limited.maxMessagesPerRead(LIMIT);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object client) {
    if (ctx.channel() instanceof AbstractEpollServerChannel && joinsBatch(ctx)) {
      ExtendedHandle accepts = (ExtendedHandle) ctx.channel().unsafe().recvBufAllocHandle();
      accepts.attemptedBytesRead(accepts.lastBytesRead());
    }
    ctx.fireChannelRead(client);
  }

  private boolean joinsBatch(ChannelHandlerContext ctx) {
    long now = ctx.executor().ticker().nanoTime();
    if (now - lastBatchAt >= PAUSE) {
      lastBatchAt = now;
      inBatch = true;
    }
    return inBatch;
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    inBatch = false;
    ctx.fireChannelReadComplete();
  }
}
