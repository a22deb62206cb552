package io.evenkeel.netty;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.health.TcpProbe;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an application is left with once it has closed what it made. */
class EmbeddingTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin().answering("a");

  @Test
  void aFailedStartLeavesNoThread() throws Exception {
    runApplication(
        (group, proxy) ->
            assertThatThrownBy(
                    () ->
                        get(
                            Transport.best()
                                .bindPerLoop(
                                    group, origin.upstream().address(), proxy.initializer())))
                .hasMessageContaining("in use"));
  }

  @Test
  void aShutdownLeavesNoThreadAndNoPort() throws Exception {
    SocketAddress address = rig.refusing().address(); // held, but free to share
    int port = ((InetSocketAddress) address).getPort();
    runApplication(
        (group, proxy) -> {
          new ServerBootstrap()
              .group(group)
              .channel(Transport.best().serverChannelType())
              .childHandler(proxy.initializer())
              .bind(address)
              .syncUninterruptibly();
          assertThat(rig.connect(port).ask("GET /").body).isEqualTo("a");
        });
    assertThatThrownBy(() -> rig.connect(port)).isInstanceOf(Wire.Cut.class);
  }

  /** Runs an application's whole life in a thread group of its own, which then has to empty. */
  private void runApplication(BiConsumer<EventLoopGroup, HttpProxy> serve) throws Exception {
    ThreadGroup threads = new ThreadGroup("application");
    FutureTask<Void> life =
        new FutureTask<>(
            () -> {
              EventLoopGroup group = Transport.best().newEventLoopGroup(2);
              HealthCheck probes = HealthCheck.builder().build(TcpProbe.builder().build(group));
              try (UpstreamPool pool =
                      UpstreamPool.builder("app")
                          .upstreams(List.of(origin.upstream()))
                          .scheduler(group)
                          .healthCheck(probes)
                          .build();
                  Backend backend =
                      Backend.builder().warmConnections(2).eventLoops(group).build(pool)) {
                HttpProxy proxy = HttpProxy.builder().backend(backend).build();
                serve.accept(group, proxy);
                assertThat(threads.activeCount()).as("the loops are in the group").isGreaterThan(1);
                get(proxy.shutdown(Duration.ZERO, Duration.ofHours(1)));
              } finally {
                group.shutdownGracefully(0, 5, SECONDS).sync();
              }
              return null;
            });
    new Thread(threads, life).start();
    life.get();
    eventually(
        () -> {
          Thread[] left = new Thread[50];
          assertThat(Arrays.copyOf(left, threads.enumerate(left))).isEmpty();
        });
  }
}
