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
 * Keeps reading a warm connection, so that a close is noticed. If the upstream speaks first, as an
 * SMTP server does, this holds those bytes for the client that gets the connection.
 */
final class Greeting extends ChannelInboundHandlerAdapter {
  private final HeldBytes held = new HeldBytes();

  /**
   * Removes this handler, and returns the bytes that the upstream has sent. The caller releases
   * them.
   */
  static ByteBuf take(Channel channel) {
    Greeting greeting = channel.pipeline().get(Greeting.class);
    if (greeting == null) {
      return Unpooled.EMPTY_BUFFER;
    }
    ByteBuf said = greeting.held.take();
    channel.pipeline().remove(greeting);
    return said;
  }

  /**
   * Removes this handler, and closes the connection if the upstream has sent anything, which an
   * HTTP/1 server must not do before a request.
   */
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
