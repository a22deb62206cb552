package io.evenkeel.gateway.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.evenkeel.gateway.exit.Exit;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Sets up each connection to the admin listener. */
public final class AdminServer extends ChannelInitializer<Channel> {
  private static final int LARGEST_REQUEST_BODY = 4096;
  private static final int IDLE_SECONDS = 60;

  private final Control control;

  /** Null once it is retired. */
  private volatile @Nullable AdminRoutes routes;

  /** It answers nothing until {@link #open}. */
  public AdminServer(Control control) {
    this.control = control;
  }

  /**
   * Holds for open connections too. Without a token, only requests addressed to this machine's
   * loopback are served.
   */
  public void open(@Nullable String token) {
    routes = new AdminRoutes(control, new AdminGuard(token));
  }

  /** Answers that are under way still go out. Another request closes its connection. */
  public void retire() {
    routes = null;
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
            new ChunkedWriteHandler(),
            new Requests());
  }

  private final class Requests extends SimpleChannelInboundHandler<FullHttpRequest> {
    /**
     * Each request waits until the answer before it is written, which keeps a pipeline in order and
     * holds one page at a time. The codec limits how many requests may wait.
     */
    private CompletionStage<?> previous = completedFuture(null);

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
      if (!ctx.channel().isWritable()) {
        ctx.close(); // it asks faster than it reads
        return;
      }
      previous =
          previous
              .thenCompose(sent -> answer(ctx, request))
              .whenComplete((sent, failure) -> Exit.ifOutOfMemory(failure));
    }

    /** Reads only the request's head, which is not pooled. */
    private CompletionStage<Void> answer(ChannelHandlerContext ctx, HttpRequest request) {
      AdminRoutes current = routes;
      if (current == null) {
        ctx.close();
        return completedFuture(null);
      }
      return current
          .answer(request)
          .thenComposeAsync(response -> send(ctx, response), ctx.executor());
    }

    private CompletionStage<Void> send(ChannelHandlerContext ctx, HttpResponse response) {
      ChannelFuture last = ctx.write(response);
      if (response instanceof StreamedResponse streamed) {
        last = ctx.write(streamed.body());
      }
      CompletableFuture<Void> sent = new CompletableFuture<>();
      last.addListener(
          written -> {
            Exit.ifOutOfMemory(written.cause());
            sent.complete(null);
          });
      ctx.flush();
      return sent;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
      Exit.ifOutOfMemory(failure);
      ctx.close();
    }
  }
}
