package io.evenkeel.netty.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AcceptingTest {
  private static final int WAITING = 100;

  @RegisterExtension final Rig rig = new Rig();

  static Stream<Arguments> proxies() {
    return Rig.transports()
        .flatMap(
            transport -> Stream.of(Arguments.of(transport, true), Arguments.of(transport, false)));
  }

  /** Notes how many clients each turn of the loop accepts. */
  private static final class Turns extends ChannelInboundHandlerAdapter {
    final List<Integer> accepted = new CopyOnWriteArrayList<>();
    private int count;

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object client) {
      count++;
      ctx.fireChannelRead(client);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      accepted.add(count);
      count = 0;
    }
  }

  @ParameterizedTest
  @MethodSource("proxies")
  void allClientsThatCameWhileTheLoopWasBusyAreAcceptedInItsNextTurn(
      Transport transport, boolean http) {
    UpstreamPool pool = rig.on(transport).pool(rig.refusing());
    Turns turns = new Turns();
    Channel listener =
        new ServerBootstrap()
            .group(rig.group())
            .channel(transport.serverChannelType())
            .handler(turns)
            .childHandler(
                http
                    ? rig.own(HttpProxy.builder().pool(pool).build()).initializer()
                    : rig.own(TcpProxy.builder().pool(pool).build()).initializer())
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    rig.own(() -> listener.close().syncUninterruptibly());
    int port = ((InetSocketAddress) listener.localAddress()).getPort();
    rig.connect(port);
    Waits.eventually(() -> assertThat(turns.accepted).containsExactly(1));

    // The timer makes it a long turn, and connecting from within it keeps the loop from accepting.
    listener
        .eventLoop()
        .schedule(
            () -> IntStream.range(0, WAITING).forEach(client -> rig.connect(port)), 2, MILLISECONDS)
        .syncUninterruptibly();

    Waits.eventually(() -> assertThat(turns.accepted).containsExactly(1, WAITING));
  }
}
