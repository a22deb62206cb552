package io.evenkeel.netty.transport;

import io.netty.channel.Channel;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.Optional;

/**
 * Finds one transport's classes. Netty's native transports name theirs alike, and their jars may be
 * absent, so they are loaded by name.
 */
final class TransportClasses {
  private final String prefix;
  private final Optional<Class<? extends IoHandler>> ioHandler;

  /** The prefix is a native transport's main class, or empty for NIO. */
  TransportClasses(String prefix) {
    this.prefix = prefix;
    this.ioHandler = isNio() ? Optional.of(NioIoHandler.class) : findIoHandler();
  }

  boolean runOn(IoEventLoop loop) {
    return ioHandler.isPresent() && loop.isIoType(ioHandler.get());
  }

  Optional<Throwable> unavailabilityCause() {
    if (isNio()) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(
          (Throwable) Class.forName(prefix).getMethod("unavailabilityCause").invoke(null));
    } catch (ReflectiveOperationException | LinkageError missing) {
      return Optional.of(missing);
    }
  }

  IoHandlerFactory newIoHandlerFactory() {
    try {
      return (IoHandlerFactory) ioHandler.orElseThrow().getMethod("newFactory").invoke(null);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("cannot start " + prefix, failure);
    }
  }

  Class<? extends ServerSocketChannel> serverChannel() {
    return isNio()
        ? NioServerSocketChannel.class
        : load("ServerSocketChannel", ServerSocketChannel.class);
  }

  Class<? extends SocketChannel> socketChannel() {
    return isNio() ? NioSocketChannel.class : load("SocketChannel", SocketChannel.class);
  }

  Class<? extends DatagramChannel> datagramChannel() {
    return isNio() ? NioDatagramChannel.class : load("DatagramChannel", DatagramChannel.class);
  }

  Class<? extends ServerChannel> unixServerChannel() {
    return isNio()
        ? NioServerDomainSocketChannel.class
        : load("ServerDomainSocketChannel", ServerChannel.class);
  }

  Class<? extends Channel> unixChannel() {
    return isNio() ? NioDomainSocketChannel.class : load("DomainSocketChannel", Channel.class);
  }

  private boolean isNio() {
    return prefix.isEmpty();
  }

  private Optional<Class<? extends IoHandler>> findIoHandler() {
    try {
      return Optional.of(load("IoHandler", IoHandler.class));
    } catch (IllegalStateException absent) {
      return Optional.empty();
    }
  }

  private <T> Class<? extends T> load(String suffix, Class<T> type) {
    try {
      return Class.forName(prefix + suffix, false, type.getClassLoader()).asSubclass(type);
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException(prefix + suffix + " is not on the class path", absent);
    }
  }
}
