package io.evenkeel.netty.transport;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.NettyVersion;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.UnixChannelOption;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadFactory;

/**
 * One of Netty's ways of doing I/O.
 *
 * <pre>{@code
 * Transport transport = Transport.best();
 * EventLoopGroup group = transport.newEventLoopGroup(2);
 * new ServerBootstrap().group(group).channel(transport.serverChannelType());
 * }</pre>
 *
 * <p>Immutable, and usable from any thread.
 */
public final class Transport {
  static {
    // Check before creating the constants, which load classes that Netty 4.1 lacks.
    NettyVersion.requireSupported();
  }

  private static final Transport EPOLL = new Transport("epoll", "io.netty.channel.epoll.Epoll");
  private static final Transport NIO = new Transport("nio", "");
  private static final Transport KQUEUE = new Transport("kqueue", "io.netty.channel.kqueue.KQueue");
  private static final List<Transport> ALL = List.of(EPOLL, NIO, KQUEUE);
  private static final TransportClasses IO_URING =
      new TransportClasses("io.netty.channel.uring.IoUring");

  private final String name;
  private final TransportClasses classes;

  private Transport(String name, String nativePrefix) {
    this.name = name;
    this.classes = new TransportClasses(nativePrefix);
  }

  /** Epoll where it is available, and otherwise NIO. Ask {@link #epoll()} why it is not. */
  public static Transport best() {
    return epoll().isAvailable() ? EPOLL : NIO;
  }

  /** Linux's epoll, through Netty's native library. It may be unavailable. */
  public static Transport epoll() {
    return EPOLL;
  }

  /** The JDK's selectors, which are always available. */
  public static Transport nio() {
    return NIO;
  }

  /**
   * The transport of a group, or of a single loop, that the application made: epoll, NIO or kqueue.
   *
   * @throws IllegalArgumentException if the group runs on io_uring, or cannot do socket I/O
   */
  public static Transport of(EventLoopGroup group) {
    if (group.iterator().next() instanceof IoEventLoop loop) {
      for (Transport transport : ALL) {
        if (transport.classes.runOn(loop)) {
          return transport;
        }
      }
      if (IO_URING.runOn(loop)) {
        throw new IllegalArgumentException(
            "Evenkeel does not run on Netty's io_uring, where a half-closed connection can hang."
                + " Use an event loop group of epoll or NIO, such as Transport.best() makes.");
      }
    }
    throw new IllegalArgumentException(group.getClass().getName() + " cannot do socket I/O");
  }

  /** One of {@code epoll}, {@code nio} and {@code kqueue}. */
  public String name() {
    return name;
  }

  /** Whether this machine and class path can use it. */
  public boolean isAvailable() {
    return unavailabilityCause().isEmpty();
  }

  /** Why it cannot be used here, if it cannot. */
  public Optional<Throwable> unavailabilityCause() {
    return classes.unavailabilityCause();
  }

  /**
   * A new group, which the caller must shut down.
   *
   * @throws IllegalStateException if the transport is unavailable
   */
  public EventLoopGroup newEventLoopGroup(int threads) {
    Checks.atLeast("threads", 1, threads);
    Throwable cause = unavailabilityCause().orElse(null);
    if (cause != null) {
      throw new IllegalStateException(name + " is not available: " + Text.of(cause), cause);
    }
    ThreadFactory factory = new DefaultThreadFactory("evenkeel-" + name);
    return new MultiThreadIoEventLoopGroup(threads, factory, classes.newIoHandlerFactory());
  }

  /** The class for {@link ServerBootstrap#channel}. */
  public Class<? extends ServerSocketChannel> serverChannelType() {
    return classes.serverChannel();
  }

  /** The class for {@link Bootstrap#channel}. */
  public Class<? extends SocketChannel> socketChannelType() {
    return classes.socketChannel();
  }

  /** The class for {@link Bootstrap#channel} on a UDP socket. */
  public Class<? extends DatagramChannel> datagramChannelType() {
    return classes.datagramChannel();
  }

  /** The class for {@link ServerBootstrap#channel} on a Unix socket. */
  public Class<? extends ServerChannel> unixServerChannelType() {
    return classes.unixServerChannel();
  }

  /** The class for {@link Bootstrap#channel} on a Unix socket. */
  public Class<? extends Channel> unixChannelType() {
    return classes.unixChannel();
  }

  /** A Unix socket's address, of the type that this transport's channels take. */
  public SocketAddress unixAddress(Path path) {
    return this == NIO
        ? UnixDomainSocketAddress.of(path)
        : new DomainSocketAddress(path.toString());
  }

  /** The option that lets several listeners, or processes, share a port. */
  public ChannelOption<Boolean> reusePortOption() {
    return this == NIO
        ? NioChannelOption.of(StandardSocketOptions.SO_REUSEPORT)
        : UnixChannelOption.SO_REUSEPORT;
  }

  /**
   * Binds one {@code SO_REUSEPORT} listener on each of the group's loops. The kernel then spreads
   * the connections, and each is accepted and served by one loop without waking another. Any other
   * process of the same user can bind the port too, unnoticed.
   *
   * @param address with port 0, all listeners share the port that the first one gets
   * @return the listeners, which the caller must close. If one bind fails, none stays open.
   */
  public CompletionStage<List<Channel>> bindPerLoop(
      EventLoopGroup group, SocketAddress address, ChannelHandler childHandler) {
    return PerLoopListeners.bind(
        group,
        address,
        loop ->
            new ServerBootstrap()
                .group(loop)
                .channel(serverChannelType())
                .option(reusePortOption(), true)
                .childHandler(childHandler));
  }

  @Override
  public String toString() {
    return name;
  }
}
