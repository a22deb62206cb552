package io.evenkeel.netty.internal;

import io.netty.channel.ChannelHandlerContext;

/**
 * Puts a channel's flush off until the loop has read from all its sockets. The writes of one turn
 * then go out together, and wake each peer once instead of once a message. Confined to the loop.
 */
public final class GatheredFlush implements Runnable {
  private final ChannelHandlerContext ctx;
  private boolean queued;

  public GatheredFlush(ChannelHandlerContext ctx) {
    this.ctx = ctx;
  }

  public void request() {
    if (!ctx.channel().isWritable()) {
      ctx.flush(); // the caller is about to judge by writability whether to pause
    } else if (!queued) {
      queued = true;
      ctx.executor().execute(this);
    }
  }

  @Override
  public void run() {
    queued = false;
    ctx.flush();
  }
}
