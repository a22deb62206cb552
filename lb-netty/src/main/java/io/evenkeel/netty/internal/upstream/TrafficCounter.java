package io.evenkeel.netty.internal.upstream;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.List;

/** Counts one upstream connection and its bytes, next to the socket. */
final class TrafficCounter extends ChannelDuplexHandler {
  private final Traffic total;
  private final Traffic own;

  TrafficCounter(Traffic total, Traffic own) {
    this.total = total;
    this.own = own;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    for (Traffic traffic : List.of(total, own)) {
      traffic.opened.increment();
      traffic.open.increment();
      ctx.channel().closeFuture().addListener(closed -> traffic.open.decrement());
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (message instanceof ByteBuf data) {
      total.received.add(data.readableBytes());
      own.received.add(data.readableBytes());
    }
    ctx.fireChannelRead(message);
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    if (message instanceof ByteBuf data) {
      total.sent.add(data.readableBytes());
      own.sent.add(data.readableBytes());
    }
    ctx.write(message, promise);
  }
}
