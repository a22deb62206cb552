package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The proxy as applications embed it: the manual's samples, and behind handlers of their own. */
class ApplicationPipelineTest {
  private static final String TOKEN = "Authorization: good";

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final BlockingQueue<Runnable> pendingVerdicts = new LinkedBlockingQueue<>();
  private Executor authService = CompletableFuture.delayedExecutor(1, MILLISECONDS);
  private HttpProxy proxy;

  /** Holds each request until a service elsewhere has judged it, and answers 401 by itself. */
  private final class AsyncAuth extends ChannelInboundHandlerAdapter {
    private final Queue<Object> held = new ArrayDeque<>();
    private boolean asking;
    private boolean allowed;

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
      held.add(message);
      pass(ctx);
    }

    private void pass(ChannelHandlerContext ctx) {
      while (!asking && !held.isEmpty()) {
        if (held.peek() instanceof HttpRequest request) {
          asking = true;
          ctx.channel().config().setAutoRead(false);
          CompletableFuture.supplyAsync(
                  () -> "good".equals(request.headers().get("authorization")), authService)
              .thenAcceptAsync(verdict -> decide(ctx, verdict), ctx.executor());
        } else {
          forward(ctx);
        }
      }
    }

    private void decide(ChannelHandlerContext ctx, boolean verdict) {
      asking = false;
      allowed = verdict;
      if (!allowed) {
        FullHttpResponse refusal =
            new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.UNAUTHORIZED);
        HttpUtil.setContentLength(refusal, 0);
        ctx.writeAndFlush(refusal);
      }
      forward(ctx);
      pass(ctx);
      ctx.channel().config().setAutoRead(!asking);
    }

    private void forward(ChannelHandlerContext ctx) {
      if (allowed) {
        ctx.fireChannelRead(held.remove());
      } else {
        ReferenceCountUtil.release(held.remove());
      }
    }
  }

  private int authenticated(Upstream upstream) {
    proxy = HttpProxy.builder().pool(rig.pool(upstream)).build();
    return rig.host(
        pipeline -> pipeline.addLast(new HttpServerCodec(), new AsyncAuth(), proxy.newHandler()));
  }

  @Test
  void aProxyInTheApplicationsOwnBootstrap() throws Exception {
    UpstreamPool pool = rig.pool(origin.answering("hello").upstream());

    Transport transport = Transport.best();
    EventLoopGroup group = transport.newEventLoopGroup(2);
    HttpProxy proxy = HttpProxy.builder().pool(pool).build();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(group)
            .channel(transport.serverChannelType())
            .childHandler(proxy.initializer())
            .bind("127.0.0.1", 0)
            .sync();

    rig.own(() -> group.shutdownGracefully(0, 5, SECONDS).sync());
    URI uri = URI.create("http:/" + bound.channel().localAddress());
    var request =
        java.net.http.HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString("hi")).build();
    assertThat(HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body())
        .isEqualTo("hello");
  }

  @Test
  void theApplicationAnswersSomeRequestsAndPassesOthersOnOneConnection() {
    origin.answering(request -> ok(request.body));
    Wire client = rig.connect(authenticated(origin.upstream()));
    for (int round = 0; round < 3; round++) {
      assertThat(client.send(request("POST /", "Content-Length: 2") + "no").message().status())
          .isEqualTo(401);
      assertThat(client.send(request("POST /", TOKEN, "Content-Length: 3") + "yes").message().body)
          .isEqualTo("yes");
    }
    assertThat(origin.requests).hasSize(3);
  }

  @Test
  void anUploadKeepsItsBackpressureThoughTheApplicationResumesReading() {
    Wire client = rig.connect(authenticated(origin.upstream()));
    Flood upload =
        new Flood(client.send(request("PUT /", TOKEN, "Content-Length: " + Flood.TOTAL)));
    Wire far = origin.accept();
    far.readHead();
    upload.expectHeldBack().expectAllAt(far);
    far.send(ok("stored"));
    assertThat(client.message().body).isEqualTo("stored");
  }

  @Test
  void aRealWebSocketCrossesTheApplicationsHandlers() {
    int echoPort =
        rig.host(
            pipeline ->
                pipeline.addLast(
                    new HttpServerCodec(),
                    new HttpObjectAggregator(1024),
                    new WebSocketServerProtocolHandler("/"),
                    new SimpleChannelInboundHandler<TextWebSocketFrame>() {
                      @Override
                      protected void channelRead0(
                          ChannelHandlerContext ctx, TextWebSocketFrame frame) {
                        ctx.writeAndFlush(frame.retain());
                      }
                    }));
    CompletableFuture<String> echo = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            echo.complete(text.toString());
            return null;
          }
        };
    URI uri =
        URI.create("ws://127.0.0.1:" + authenticated(Upstream.of("127.0.0.1", echoPort)) + "/");
    WebSocket socket =
        get(
            HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .header("Authorization", "good")
                .buildAsync(uri, listener));
    socket.sendText("ping", true);
    assertThat(get(echo)).isEqualTo("ping");
    socket.abort();
  }

  @Test
  void drainingWaitsForRequestsThatTheApplicationStillHolds() throws Exception {
    authService = pendingVerdicts::add;
    int port = authenticated(origin.answering("a").upstream());
    Wire idle = rig.connect(port);
    Wire passed = rig.connect(port).send(request("GET /", TOKEN));
    Wire refused = rig.connect(port).send(request("GET /"));
    List<Runnable> verdicts = List.of(pendingVerdicts.take(), pendingVerdicts.take());
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThat(idle.rest()).isEmpty();

    verdicts.forEach(Runnable::run);
    assertThat(passed.message().body).isEqualTo("a");
    assertThat(refused.message().status()).isEqualTo(401);
    get(done);
  }

  @Test
  void aggregatedRequestsPassWithTheirBodiesAndTrailers() {
    origin.answering(request -> ok(request.body + request.trailers));
    proxy = HttpProxy.builder().pool(rig.pool(origin.upstream())).build();
    Wire client =
        rig.connect(
            rig.host(
                pipeline ->
                    pipeline.addLast(
                        new HttpServerCodec(),
                        new HttpObjectAggregator(1024),
                        proxy.newHandler())));
    String chunked = request("POST /", "Transfer-Encoding: chunked") + chunk("a") + chunk("b");
    client.send(chunked + chunk("") + chunked + "0\r\nX-Sum: 2\r\n\r\n" + request("GET /"));
    assertThat(Stream.generate(client::message).limit(3).map(answer -> answer.body))
        .containsExactly("ab[]", "ab[X-Sum: 2]", "[]");
  }

  @Test
  void aClientThatStallsInsideTheApplicationsAggregatorIsClosed() {
    proxy =
        HttpProxy.builder().pool(rig.pool(origin.upstream())).idleTimeout(ofMillis(200)).build();
    int port =
        rig.host(
            pipeline ->
                pipeline.addLast(
                    new HttpServerCodec(), new HttpObjectAggregator(1024), proxy.newHandler()));
    assertThat(rig.connect(port).send(request("PUT /", "Content-Length: 9") + "part").rest())
        .isEmpty();
  }
}
