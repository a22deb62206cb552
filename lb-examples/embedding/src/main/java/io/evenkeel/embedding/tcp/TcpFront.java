package io.evenkeel.embedding.tcp;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.health.TcpProbe;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Relays each connection to the healthy server that has the fewest. */
public record TcpFront(UpstreamPool pool, TcpProxy proxy, Channel listener) {

  /** Waits for the first probes and for the bind, so it is not for an event loop to call. */
  public static TcpFront start(
      EventLoopGroup group, SocketAddress address, List<Upstream> servers) {
    UpstreamPool pool =
        UpstreamPool.builder("servers")
            .upstreams(servers)
            .scheduler(group)
            .healthCheck(HealthCheck.of(TcpProbe.builder().build(group)))
            .build();
    pool.ready().toCompletableFuture().join();
    TcpProxy proxy = TcpProxy.builder().pool(pool).build();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(group)
            .channel(Transport.of(group).serverChannelType())
            .childHandler(proxy.initializer())
            .bind(address);
    // The probes end with the listener, which a failed bind closes too.
    bound.channel().closeFuture().addListener(closed -> pool.close());
    return new TcpFront(pool, proxy, bound.syncUninterruptibly().channel());
  }

  /** Takes no new client, and cuts those that are still there after the grace. */
  public CompletionStage<Void> stop(Duration grace) {
    listener.close();
    return proxy.shutdown(Duration.ZERO, grace);
  }
}
