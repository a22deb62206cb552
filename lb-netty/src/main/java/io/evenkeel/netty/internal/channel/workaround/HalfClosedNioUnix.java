package io.evenkeel.netty.internal.channel.workaround;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;

/**
 * Keeps a Unix socket on NIO open after its peer has half-closed.
 *
 * <p>Netty 4.2.21 ignores {@code ALLOW_HALF_CLOSURE} on such a channel, and closes it at the end of
 * its input unless the input has been shut down already. So this shuts it down first.
 */
public final class HalfClosedNioUnix extends ChannelInboundHandlerAdapter {
  @Override
  @SuppressWarnings("deprecation") // only the read handle tells that the last read met the end
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.fireChannelReadComplete();
    DuplexChannel channel = (DuplexChannel) ctx.channel();
    if (channel.unsafe().recvBufAllocHandle().lastBytesRead() < 0 && !channel.isInputShutdown()) {
      channel.shutdownInput();
      ctx.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
    }
  }
}
