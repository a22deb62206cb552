package io.evenkeel.gateway.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.pool.UpstreamPool;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Answers {@code /ready} and {@code /status}. */
public final class AdminServer extends ChannelInitializer<Channel> {
  private static final int LARGEST_REQUEST_BODY = 4096;
  private static final int IDLE_SECONDS = 60;

  private final List<UpstreamPool> pools;
  private final BooleanSupplier ready;

  public AdminServer(List<UpstreamPool> pools, BooleanSupplier ready) {
    this.pools = pools;
    this.ready = ready;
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

  private FullHttpResponse answer(FullHttpRequest request) {
    if (request.decoderResult().isFailure()) {
      FullHttpResponse refusal = text(HttpResponseStatus.BAD_REQUEST, "malformed request");
      HttpUtil.setKeepAlive(refusal, false);
      return refusal;
    }
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      FullHttpResponse refusal = text(HttpResponseStatus.METHOD_NOT_ALLOWED, "use GET");
      refusal.headers().set(HttpHeaderNames.ALLOW, "GET, HEAD");
      return refusal;
    }
    return switch (new QueryStringDecoder(request.uri()).rawPath()) {
      case "/ready" ->
          ready.getAsBoolean()
              ? text(HttpResponseStatus.OK, "ready")
              : text(HttpResponseStatus.SERVICE_UNAVAILABLE, "not ready");
      case "/status" -> response(HttpResponseStatus.OK, "application/json", StatusJson.of(pools));
      default -> text(HttpResponseStatus.NOT_FOUND, "try /ready or /status");
    };
  }

  private static FullHttpResponse text(HttpResponseStatus status, String line) {
    return response(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
  }

  private static FullHttpResponse response(HttpResponseStatus status, String type, byte[] body) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
    return response;
  }

  private final class Requests extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
      if (ctx.channel().isWritable()) {
        ctx.writeAndFlush(answer(request));
      } else {
        ctx.close(); // it asks faster than it reads
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
      ctx.close();
    }
  }
}
