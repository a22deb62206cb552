package io.evenkeel.benchmarks.echo;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringServerSocketChannel;
import java.net.InetSocketAddress;
import java.util.function.IntConsumer;

/** One Netty loop. The JDK has no io_uring, and Netty's epoll tells Netty's share of the cost. */
@ChannelHandler.Sharable
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches exceptionCaught.
final class NettyEcho extends ChannelInboundHandlerAdapter {
  static void serveOnEpoll(IntConsumer listening) {
    if (!Epoll.isAvailable()) {
      throw new UnsupportedOperationException("Netty cannot use epoll here");
    }
    serve(EpollIoHandler.newFactory(), EpollServerSocketChannel.class, listening);
  }

  static void serveOnIoUring(IntConsumer listening) {
    if (!IoUring.isAvailable()) {
      throw new UnsupportedOperationException("Netty cannot use io_uring here");
    }
    serve(IoUringIoHandler.newFactory(), IoUringServerSocketChannel.class, listening);
  }

  /** The loop's thread keeps the process alive. */
  private static void serve(
      IoHandlerFactory io, Class<? extends ServerChannel> type, IntConsumer listening) {
    Channel listener =
        new ServerBootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, io))
            .channel(type)
            .option(ChannelOption.SO_BACKLOG, EchoServer.BACKLOG)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childHandler(new NettyEcho())
            .bind(EchoServer.ANY_PORT)
            .syncUninterruptibly()
            .channel();
    listening.accept(((InetSocketAddress) listener.localAddress()).getPort());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    context.writeAndFlush(bytes, context.voidPromise());
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    context.channel().config().setAutoRead(context.channel().isWritable());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }
}
