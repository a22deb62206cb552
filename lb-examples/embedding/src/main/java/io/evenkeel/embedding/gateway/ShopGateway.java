package io.evenkeel.embedding.gateway;

import io.evenkeel.core.metrics.PoolMetrics;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.metrics.ProxyMetrics;
import io.evenkeel.netty.transport.Transport;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.HttpServerCodec;
import java.net.SocketAddress;
import java.util.Optional;
import java.util.function.Function;

/** One port before two services, for callers with a token. */
public final class ShopGateway {
  private final HttpProxy proxy;

  public ShopGateway(UpstreamPool orders, UpstreamPool catalog, MeterRegistry registry) {
    ProxyMetrics metrics = ProxyMetrics.named("shop");
    metrics.bindTo(registry);
    PoolMetrics.of(orders).bindTo(registry);
    PoolMetrics.of(catalog).bindTo(registry);
    proxy =
        HttpProxy.builder()
            .filter(BearerAuthentication::requireUser)
            .route(Route.builder().pathPrefix("/orders").to(orders))
            .route(Route.builder().pathPrefix("/catalog").to(catalog))
            .accessListener(metrics.listener())
            .build();
  }

  /** Listens until the group shuts down. {@code userByToken} runs on it, so it must not block. */
  public Channel bind(
      EventLoopGroup group, SocketAddress address, Function<String, Optional<String>> userByToken) {
    return new ServerBootstrap()
        .group(group)
        .channel(Transport.of(group).serverChannelType())
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel client) {
                client.pipeline().addLast(new HttpServerCodec());
                client.pipeline().addLast(new BearerAuthentication(userByToken));
                client.pipeline().addLast(proxy.newHandler());
              }
            })
        .bind(address)
        .syncUninterruptibly()
        .channel();
  }
}
