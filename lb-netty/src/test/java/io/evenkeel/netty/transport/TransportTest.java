package io.evenkeel.netty.transport;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.testing.Rig;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandler;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.uring.IoUringIoHandler;
import java.io.File;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TransportTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void linuxGetsEpoll() {
    assumeTrue(System.getProperty("os.name").equals("Linux"));
    assertThat(Transport.epoll().unavailabilityCause()).isEmpty();
    assertThat(Transport.best().serverChannelType()).isEqualTo(EpollServerSocketChannel.class);
  }

  @Test
  void withoutTheNativeLibraryItIsNioAndSaysWhy() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && !entry.contains("native-epoll")) {
        jars.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass(Transport.class.getName());
      assertThat(type.getMethod("best").invoke(null)).hasToString("nio");
      Object epoll = type.getMethod("epoll").invoke(null);
      assertThat((Optional<?>) type.getMethod("unavailabilityCause").invoke(epoll)).isPresent();
    }
  }

  @SuppressWarnings("deprecation") // applications still make such groups
  static Stream<Supplier<EventLoopGroup>> hostsGroups() {
    Supplier<EventLoopGroup> nio = () -> new NioEventLoopGroup(1);
    return Epoll.isAvailable() ? Stream.of(nio, () -> new EpollEventLoopGroup(1)) : Stream.of(nio);
  }

  @ParameterizedTest
  @MethodSource("hostsGroups")
  void aProxyRunsOnAGroupThatTheApplicationMade(Supplier<EventLoopGroup> maker) {
    EventLoopGroup group = maker.get();
    rig.own(() -> group.shutdownGracefully(0, 5, SECONDS).sync());
    HttpProxy proxy =
        HttpProxy.builder().pool(rig.pool(rig.origin().answering("a").upstream())).build();
    Channel listener =
        new ServerBootstrap()
            .group(group)
            .channel(Transport.of(group).serverChannelType())
            .childHandler(proxy.initializer())
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    assertThat(rig.connect(port(listener)).ask("GET /").body).isEqualTo("a");
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.netty.testing.Rig#transports")
  void eachLoopAcceptsAndServesItsOwnClients(Transport transport) {
    assumeTrue(System.getProperty("os.name").equals("Linux"));
    List<List<EventLoop>> accepted = new CopyOnWriteArrayList<>();
    ChannelHandler note =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel client) {
            accepted.add(List.of(client.parent().eventLoop(), client.eventLoop()));
          }
        };
    List<Channel> listeners =
        get(
            transport.bindPerLoop(
                rig.on(transport).group(3), new InetSocketAddress("127.0.0.1", 0), note));
    assertThat(listeners)
        .hasSize(3)
        .extracting(TransportTest::port)
        .containsOnly(port(listeners.get(0)));
    for (int client = 0; client < 100; client++) {
      rig.connect(port(listeners.get(0)));
    }
    eventually(() -> assertThat(accepted).hasSize(100));
    assertThat(Set.copyOf(accepted)).hasSize(3).allMatch(loops -> loops.get(0) == loops.get(1));
  }

  @Test
  void aPortInUseFailsTheBind() {
    SocketAddress taken = rig.origin().upstream().address();
    assertThatThrownBy(
            () ->
                get(
                    Transport.best()
                        .bindPerLoop(rig.group(), taken, new ChannelInboundHandlerAdapter())))
        .hasMessageContaining("in use");
  }

  private static int port(Channel listener) {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** The loop only says what it is, since many machines forbid a real ring. */
  @Test
  void aGroupOnIoUringIsRefused() {
    EventLoopGroup loop =
        new SingleThreadIoEventLoop(null, (ThreadFactory) Thread::new, NioIoHandler.newFactory()) {
          @Override
          public boolean isIoType(Class<? extends IoHandler> type) {
            return type == IoUringIoHandler.class;
          }
        };
    rig.own(() -> loop.shutdownGracefully(0, 5, SECONDS).sync());

    assertThatThrownBy(() -> Transport.of(loop))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("does not run on Netty's io_uring");
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.netty.testing.Rig#transports")
  void loopsEndThoughChannelsAreStillOpen(Transport transport) throws Exception {
    for (int round = 0; round < 25; round++) {
      EventLoopGroup loops = transport.newEventLoopGroup(1);
      BlockingQueue<Channel> accepted = new LinkedBlockingQueue<>();
      Channel listener =
          new ServerBootstrap()
              .group(loops)
              .channel(transport.serverChannelType())
              .childHandler(
                  new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                      accepted.add(channel);
                    }
                  })
              .bind("127.0.0.1", 0)
              .sync()
              .channel();
      List<Channel> open = new ArrayList<>(List.of(listener));
      for (int client = 0; client < 3; client++) {
        rig.connect(((InetSocketAddress) listener.localAddress()).getPort());
        open.add(accepted.take());
      }
      assertThat(loops.shutdownGracefully(0, 5, SECONDS).await(20, SECONDS)).isTrue();
      assertThat(open).noneMatch(Channel::isOpen);
    }
  }
}
