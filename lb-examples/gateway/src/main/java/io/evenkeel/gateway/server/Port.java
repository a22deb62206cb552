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
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** A listening socket. It is bound first, and accepts only once it has something to serve. */
final class Port {
  private final Channel channel;
  private volatile @Nullable ChannelHandler handler;

  Port(Bind bind, Transport transport, EventLoopGroup group) {
    boolean unix = bind.address() instanceof UnixDomainSocketAddress;
    ChannelFuture binding =
        new ServerBootstrap()
            .group(group)
            .channel(unix ? transport.unixServerChannelType() : transport.serverChannelType())
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel client) {
                    client.pipeline().addLast(handler);
                  }
                })
            .bind(localAddress(bind, transport))
            .awaitUninterruptibly();
    if (!binding.isSuccess()) {
      // Native transports put the call's name and error number first.
      String cause = String.valueOf(binding.cause().getMessage());
      throw cannotListen(bind, cause.replaceFirst("^bind\\(.*?: ", ""));
    }
    channel = binding.channel();
  }

  private static SocketAddress localAddress(Bind bind, Transport transport) {
    if (bind.address() instanceof UnixDomainSocketAddress socket) {
      removeIfAbandoned(socket, bind);
      return transport.unixAddress(socket.getPath());
    }
    InetSocketAddress named = (InetSocketAddress) bind.address();
    InetSocketAddress address = new InetSocketAddress(named.getHostString(), named.getPort());
    if (address.isUnresolved()) {
      throw cannotListen(bind, "the name does not resolve");
    }
    return address;
  }

  /** A killed process leaves its socket's file behind. Anything else at that path is not ours. */
  private static void removeIfAbandoned(UnixDomainSocketAddress socket, Bind bind) {
    try {
      if (!Files.readAttributes(
              socket.getPath(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
          .isOther()) {
        throw cannotListen(bind, "a file is in the way");
      }
      try {
        SocketChannel.open(socket).close();
      } catch (ConnectException nobodyListens) {
        Files.delete(socket.getPath());
        return;
      }
      throw cannotListen(bind, "Address already in use");
    } catch (NoSuchFileException free) {
      // Nothing to remove.
    } catch (IOException failure) {
      throw cannotListen(bind, failure.toString());
    }
  }

  private static StartException cannotListen(Bind bind, String cause) {
    return new StartException(bind.place() + ": cannot listen on " + bind + ": " + cause);
  }

  void serve(ChannelHandler handler) {
    this.handler = handler;
    channel.config().setAutoRead(true);
  }

  String address() {
    return channel.localAddress() instanceof InetSocketAddress inet
        ? NetUtil.toSocketAddressString(inet)
        : "unix:" + channel.localAddress();
  }

  ChannelFuture close() {
    return channel.close();
  }
}
