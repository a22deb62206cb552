package io.evenkeel.netty.http.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.upstream.BackendSettings;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.local.LocalAddress;
import io.netty.channel.local.LocalChannel;
import io.netty.channel.local.LocalIoHandler;
import io.netty.channel.local.LocalServerChannel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A client, a proxy and an upstream that talk over Netty's local channels, on one event loop. */
final class InMemoryNetwork implements AutoCloseable {
  private static final int LARGEST_BODY = 64 << 20;

  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(1, LocalIoHandler.newFactory());

  /** A backend whose one upstream is the function, which gets requests that need no release. */
  Backend backendOf(Function<FullHttpRequest, FullHttpResponse> upstream) {
    SocketAddress address =
        listen(
            channel ->
                channel
                    .pipeline()
                    .addLast(
                        new HttpServerCodec(),
                        new HttpObjectAggregator(LARGEST_BODY),
                        new SimpleChannelInboundHandler<FullHttpRequest>() {
                          @Override
                          protected void channelRead0(
                              ChannelHandlerContext ctx, FullHttpRequest request) {
                            FullHttpResponse response =
                                upstream.apply(request.replace(onHeap(request.content())));
                            Framing.ofWhole(response).restore(response.headers());
                            ctx.writeAndFlush(response);
                          }
                        }));
    UpstreamPool pool =
        UpstreamPool.builder("upstream").upstreams(List.of(Upstream.of("127.0.0.1:80"))).build();
    Backend backend = Backend.of(pool);
    BackendSettings usual = ((PoolBackend) backend).settings();
    ((PoolBackend) backend)
        .apply(usual.withDialer(usual.dialer().over(loop -> channelTo(address))));
    return backend;
  }

  private static Channel channelTo(SocketAddress address) {
    Channel channel = new LocalChannel();
    channel
        .pipeline()
        .addLast(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void connect(
                  ChannelHandlerContext ctx,
                  SocketAddress remote,
                  SocketAddress local,
                  ChannelPromise done) {
                ctx.connect(address, done);
              }
            });
    return channel;
  }

  /** Sends the request through the proxy. The response needs no release. */
  CompletableFuture<FullHttpResponse> send(
      FullHttpRequest request, InetAddress client, HttpProxy proxy) {
    InetSocketAddress from = new InetSocketAddress(client, 0);
    SocketAddress address =
        listen(
            channel -> {
              new ClientAddresses(from, from).attachTo(channel);
              channel.pipeline().addLast(proxy.initializer());
            });
    CompletableFuture<FullHttpResponse> result = new CompletableFuture<>();
    Channel channel =
        new Bootstrap()
            .group(group)
            .channel(LocalChannel.class)
            .handler(
                new SimpleChannelInboundHandler<FullHttpResponse>() {
                  @Override
                  protected void channelRead0(
                      ChannelHandlerContext ctx, FullHttpResponse response) {
                    if (response.status().code() >= 200) {
                      result.complete(response.replace(onHeap(response.content())));
                    }
                  }

                  @Override
                  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
                    ctx.close();
                  }

                  @Override
                  public void channelInactive(ChannelHandlerContext ctx) {
                    result.completeExceptionally(
                        new IllegalStateException("the response was cut off"));
                  }
                })
            .connect(address)
            .syncUninterruptibly()
            .channel();
    channel.pipeline().addFirst(new HttpClientCodec(), new HttpObjectAggregator(LARGEST_BODY));
    channel.writeAndFlush(request);
    return result;
  }

  private SocketAddress listen(Consumer<Channel> setUp) {
    return new ServerBootstrap()
        .group(group)
        .channel(LocalServerChannel.class)
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                setUp.accept(channel);
              }
            })
        .bind(LocalAddress.ANY)
        .syncUninterruptibly()
        .channel()
        .localAddress();
  }

  private static ByteBuf onHeap(ByteBuf content) {
    return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(content));
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
  }
}
