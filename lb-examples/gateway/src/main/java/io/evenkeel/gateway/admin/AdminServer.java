package io.evenkeel.gateway.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Sets up each connection to the admin listener. */
public final class AdminServer extends ChannelInitializer<Channel> {
  private static final int LARGEST_REQUEST_BODY = 4096;
  private static final int IDLE_SECONDS = 60;

  private final AdminRoutes routes;

  /** Without a token, only requests addressed to this machine's loopback are served. */
  public AdminServer(Control control, @Nullable String token) {
    this.routes = new AdminRoutes(control, new AdminGuard(token));
  }

  @Override
  protected void initChannel(Channel channel) {
    channel
        .pipeline()
        .addLast(
            new ReadTimeoutHandler(IDLE_SECONDS),
            new HttpServerCodec(),
            new HttpServerKeepAliveHandler(),
            new HttpObjectAggregator(LARGEST_REQUEST_BODY),
            new Requests());
  }

  private final class Requests extends SimpleChannelInboundHandler<FullHttpRequest> {
    /** Each request waits for the answer before it, which keeps a pipeline in order. */
    private CompletionStage<?> previous = completedFuture(null);

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
      if (!ctx.channel().isWritable()) {
        ctx.close(); // it asks faster than it reads
        return;
      }
      previous =
          previous
              .thenCompose(
                  sent -> routes.answer(request)) // reads only the head, which is not pooled
              .thenAcceptAsync(ctx::writeAndFlush, ctx.executor());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
      ctx.close();
    }
  }
}
