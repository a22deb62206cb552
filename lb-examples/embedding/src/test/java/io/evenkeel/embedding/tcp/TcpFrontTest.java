package io.evenkeel.embedding.tcp;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TcpFrontTest {
  private final EventLoopGroup group = Transport.best().newEventLoopGroup(1);
  @AutoClose private final Origin a = Origin.on("127.0.0.1", 0).answering("a");
  @AutoClose private final Origin b = Origin.on("127.0.0.1", 0).answering("b");

  @AfterEach
  void stop() {
    group.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
  }

  @Test
  void sendsAConnectionToTheServerWithFewest() {
    TcpFront front = start();
    try (Wire first = connect(front)) {
      String busy = first.ask("GET /").body;
      try (Wire second = connect(front)) {
        assertThat(List.of(busy, second.ask("GET /").body)).containsExactlyInAnyOrder("a", "b");
      }
    }
  }

  @Test
  void knowsOfADeadServerBeforeTheFirstClient() throws IOException {
    a.close();
    TcpFront front = start();
    assertThat(front.pool().members())
        .extracting(Member::state)
        .containsExactly(MemberState.UNHEALTHY, MemberState.AVAILABLE);
    try (Wire client = connect(front)) {
      assertThat(client.ask("GET /").body).isEqualTo("b");
    }
  }

  @Test
  void stoppingLetsAnOpenConnectionFinish() {
    TcpFront front = start();
    CompletableFuture<Void> stopped;
    try (Wire client = connect(front)) {
      String server = client.ask("GET /").body;
      stopped = front.stop(Duration.ofMinutes(5)).toCompletableFuture();
      eventually(() -> assertThat(front.listener().isOpen()).isFalse());
      assertThat(client.ask("GET /").body).isEqualTo(server);
      assertThat(stopped).isNotDone();
    }
    Waits.get(stopped);
  }

  private TcpFront start() {
    return TcpFront.start(
        group, new InetSocketAddress("127.0.0.1", 0), List.of(a.upstream(), b.upstream()));
  }

  private static Wire connect(TcpFront front) {
    return Wire.to(((InetSocketAddress) front.listener().localAddress()).getPort());
  }
}
