package io.evenkeel.netty.internal.upstream;

import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Keeps reading a warm connection, so that its closing is noticed, and holds what the upstream says
 * first for the client that gets it.
 */
final class Greeting extends ChannelInboundHandlerAdapter {
  private final HeldBytes held = new HeldBytes();

  /** Ends the wait, and returns what the upstream has said. The caller releases it. */
  static ByteBuf take(Channel channel) {
    Greeting greeting = channel.pipeline().get(Greeting.class);
    if (greeting == null) {
      return Unpooled.EMPTY_BUFFER;
    }
    ByteBuf said = greeting.held.take();
    channel.pipeline().remove(greeting);
    return said;
  }

  /** Ends the wait, and closes the connection if the upstream has spoken out of turn. */
  static void refuse(Channel channel) {
    ByteBuf said = take(channel);
    if (said.isReadable()) {
      channel.close();
    }
    said.release();
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    ByteBuf data = (ByteBuf) message;
    held.add(data);
    data.release();
    // No proxy has the connection yet, so it counts against the default budget.
    ChannelAccount.claim(ctx, (Budget) MemoryBudget.shared(), held::release)
        .setInput(held.footprint());
    if (held.size() >= HeldBytes.LIMIT) {
      ctx.channel().config().setAutoRead(false);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    Sockets.log(ctx.channel(), failure);
    ctx.close();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    held.release();
  }
}
