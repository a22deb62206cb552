package io.evenkeel.gateway.server;

import io.evenkeel.gateway.config.Bind;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A listening socket. It is bound first, and accepts only once it has something to serve. */
final class Port {
  private final Channel channel;
  private volatile @Nullable ChannelHandler handler;

  Port(Bind bind, Transport transport, EventLoopGroup group) {
    InetSocketAddress address = new InetSocketAddress(bind.host(), bind.port());
    if (address.isUnresolved()) {
      throw cannotListen(bind, "the name does not resolve");
    }
    ChannelFuture binding =
        new ServerBootstrap()
            .group(group)
            .channel(transport.serverChannelType())
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel client) {
                    client.pipeline().addLast(handler);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!binding.isSuccess()) {
      // Native transports put the call's name and error number first.
      String cause = String.valueOf(binding.cause().getMessage());
      throw cannotListen(bind, cause.replaceFirst("^bind\\(.*?: ", ""));
    }
    channel = binding.channel();
  }

  private static StartException cannotListen(Bind bind, String cause) {
    return new StartException(bind.place() + ": cannot listen on " + bind + ": " + cause);
  }

  void serve(ChannelHandler handler) {
    this.handler = handler;
    channel.config().setAutoRead(true);
  }

  String address() {
    return NetUtil.toSocketAddressString((InetSocketAddress) channel.localAddress());
  }

  ChannelFuture close() {
    return channel.close();
  }
}
