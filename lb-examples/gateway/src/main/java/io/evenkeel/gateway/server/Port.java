package io.evenkeel.gateway.server;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.gateway.config.Bind;
import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.unix.FileDescriptor;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listening socket. It is bound first, and accepts only once it has something to serve. */
public final class Port {
  private static final Logger LOG = LoggerFactory.getLogger(Port.class);

  private final CompletionStage<Void> mayAccept;

  /** One, or those that several workers had before a take-over. */
  private final List<Channel> channels;

  private volatile @Nullable ChannelHandler handler;

  Port(
      Bind bind,
      Transport transport,
      EventLoopGroup group,
      boolean shared,
      CompletionStage<Void> mayAccept,
      List<FileDescriptor> inherited) {
    this.mayAccept = mayAccept;
    boolean unix = bind.address() instanceof UnixDomainSocketAddress;
    ServerBootstrap server =
        new ServerBootstrap()
            .group(group)
            .option(ChannelOption.AUTO_READ, false)
            .option(transport.reusePortOption(), shared ? true : null) // null sets nothing
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel client) {
                    client.pipeline().addLast(handler);
                  }
                });
    Stream<ChannelFuture> opening =
        inherited.isEmpty()
            ? Stream.of(
                server
                    .channel(
                        unix ? transport.unixServerChannelType() : transport.serverChannelType())
                    .bind(localAddress(bind, transport)))
            : inherited.stream().map(socket -> adopt(server.clone(), socket.intValue(), unix));
    channels = opening.map(future -> opened(future, bind)).toList();
  }

  private static ChannelFuture adopt(ServerBootstrap server, int socket, boolean unix) {
    ChannelFactory<ServerChannel> existing =
        () ->
            unix
                ? new EpollServerDomainSocketChannel(socket)
                : new EpollServerSocketChannel(socket);
    return server.channelFactory(existing).register();
  }

  private static Channel opened(ChannelFuture binding, Bind bind) {
    if (!binding.awaitUninterruptibly().isSuccess()) {
      Exit.ifOutOfMemory(binding.cause());
      // Native transports put the call's name and error number first.
      String cause = String.valueOf(binding.cause().getMessage());
      throw cannotListen(bind, cause.replaceFirst("^bind\\(.*?: ", ""));
    }
    Channel channel = binding.channel();
    channel
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
                Exit.ifOutOfMemory(failure);
                // Netty has already paused accepting for a second.
                LOG.warn("Cannot accept on {}: {}", bind, failure.getMessage());
              }
            });
    return channel;
  }

  private static SocketAddress localAddress(Bind bind, Transport transport) {
    if (bind.address() instanceof UnixDomainSocketAddress socket) {
      removeIfAbandoned(socket, bind);
      return transport.unixAddress(socket.getPath());
    }
    return resolve(bind);
  }

  /**
   * Throws unless these TCP addresses are free, and free of each other. A bind with {@code
   * SO_REUSEPORT} cannot tell: it would silently share a port with another gateway's workers.
   */
  public static void requireFree(List<Bind> binds) {
    if (binds.isEmpty()) {
      return;
    }
    Bind bind = binds.get(0);
    // Not Netty's channel: one that a selector knows keeps its port for a moment after its close.
    try (ServerSocketChannel trial = ServerSocketChannel.open()) {
      trial.bind(resolve(bind));
      requireFree(binds.subList(1, binds.size()));
    } catch (IOException | UnsupportedAddressTypeException failure) {
      throw cannotListen(bind, requireNonNullElse(failure.getMessage(), failure.toString()));
    }
  }

  /** The same for every way to write one address, such as {@code localhost} and its number. */
  public static String identity(Bind bind) {
    if (bind.address() instanceof UnixDomainSocketAddress) {
      return bind.text();
    }
    InetSocketAddress address = resolve(bind);
    return address.getAddress().getHostAddress() + " " + address.getPort();
  }

  private static InetSocketAddress resolve(Bind bind) {
    InetSocketAddress named = (InetSocketAddress) bind.address();
    InetSocketAddress address = new InetSocketAddress(named.getHostString(), named.getPort());
    if (address.isUnresolved()) {
      throw cannotListen(bind, "the name does not resolve");
    }
    return address;
  }

  /** A killed process leaves its socket's file behind. Anything else at that path is not ours. */
  static void removeIfAbandoned(UnixDomainSocketAddress socket, Bind bind) {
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

  public void serve(ChannelHandler handler) {
    this.handler = handler;
    mayAccept.thenRun(() -> channels.forEach(channel -> channel.config().setAutoRead(true)));
  }

  public String address() {
    Channel channel = channels.get(0);
    return channel.localAddress() instanceof InetSocketAddress inet
        ? NetUtil.toSocketAddressString(inet)
        : "unix:" + channel.localAddress();
  }

  /** Returns the last channel's future. */
  ChannelFuture close() {
    return channels.stream().map(Channel::close).reduce((first, next) -> next).orElseThrow();
  }

  List<FileDescriptor> descriptors() {
    return channels.stream()
        .filter(Channel::isOpen)
        .map(channel -> ((UnixChannel) channel).fd())
        .toList();
  }

  /**
   * Blocks. Another process goes on with the socket, so its file must stay, which Netty's close
   * would delete.
   */
  void leave() {
    for (Channel channel : channels) {
      if (channel instanceof EpollServerDomainSocketChannel unix) {
        unix.deregister().awaitUninterruptibly();
        Inheritance.close(unix.fd());
      } else {
        channel.close().awaitUninterruptibly();
      }
    }
  }
}
