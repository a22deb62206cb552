package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FilterTest extends ProxyTest {
  private static final Key<String> USER = Key.named("user");

  private final AtomicInteger ends = new AtomicInteger();
  private final CompletableFuture<String> verdict = new CompletableFuture<>();
  private final CompletableFuture<Void> waiting = new CompletableFuture<>();
  private final Filter waits =
      exchange -> {
        exchange.waitFor(verdict, user -> exchange.headers().set("x-user", user));
        waiting.complete(null);
      };

  @BeforeEach
  void countEnds() {
    settings.filter(exchange -> exchange.onEnd(ends::incrementAndGet));
  }

  @Test
  void theProxysRunBeforeRoutingAndResponsesComeBackInReverse() {
    Function<String, Filter> marks =
        name ->
            exchange -> {
              exchange.headers().add("x-way", name);
              exchange.onResponse(response -> response.headers().add("x-way", name));
            };
    origin.answering(request -> ok(request.get("x-way")));
    settings
        .filter(marks.apply("proxy"))
        .filter(exchange -> exchange.setTarget("/routed"))
        .route(
            Route.builder()
                .pathPrefix("/routed")
                .filter(marks.apply("route"))
                .to(rig.pool(origin.upstream())));
    Message answer = listen().ask("GET /");
    assertThat(answer.body).isEqualTo("proxy, route");
    assertThat(answer.get("x-way")).isEqualTo("route, proxy");
    eventually(() -> assertThat(ends).hasValue(1));
  }

  @Test
  void aWaitingFilterHoldsTheUploadBackAndLosesNoneOfIt() {
    settings.filter(waits);
    Flood upload =
        new Flood(start().send(request("PUT /", "Content-Length: " + Flood.TOTAL)))
            .expectHeldBack();
    assertThat(origin.connections).isEmpty();
    verdict.complete("ann");
    Wire far = origin.accept();
    assertThat(far.readHead().get("x-user")).isEqualTo("ann");
    upload.expectAllAt(far);
  }

  @Test
  void oneThatThrowsFailsOrNeverCompletesYieldsOneAnswer() {
    origin.answering("a");
    settings
        .filterTimeout(ofMillis(100))
        .filter(
            exchange -> {
              switch (exchange.target()) {
                case "/throws" -> {
                  exchange.respond(
                      new DefaultFullHttpResponse(
                          HttpVersion.HTTP_1_1,
                          HttpResponseStatus.OK,
                          ByteBufAllocator.DEFAULT.buffer(1)));
                  throw new AssertionError("on purpose");
                }
                case "/fails" ->
                    exchange.waitFor(
                        CompletableFuture.failedStage(new IOException("on purpose")), none -> {});
                case "/hangs" ->
                    exchange.waitFor(verdict, late -> exchange.respond(HttpResponseStatus.OK));
                case "/response" ->
                    exchange.onResponse(
                        response -> response.setStatus(HttpResponseStatus.NO_CONTENT));
                default -> {}
              }
            });
    Wire client = start();
    Map<String, Integer> statuses =
        Map.of("/throws", 502, "/fails", 502, "/hangs", 504, "/response", 502);
    statuses.forEach(
        (target, status) ->
            assertOwnAnswer(
                client.send(request("POST " + target, "Content-Length: 2") + "ab").message(),
                status,
                "proxy_internal_error"));
    verdict.complete("too late");
    assertThat(client.ask("GET /").body).isEqualTo("a");
    eventually(() -> assertThat(ends).hasValue(5));
  }

  @Test
  void aClientThatLeavesDuringTheWaitEndsTheExchange() {
    settings.filter(waits);
    Wire client = start().send(request("POST /", "Content-Length: 9") + "part");
    get(waiting);
    client.reset();
    eventually(() -> assertThat(ends).hasValue(1));
    verdict.complete("ann");
    origin.answering("a");
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("a");
    assertThat(origin.requests).hasSize(1);
  }

  @Test
  void noFilterCanChangeTheFraming() {
    origin.answering(request -> ok(request.body));
    settings.filter(
        exchange -> {
          exchange.headers().set("content-length", 1).set("transfer-encoding", "chunked");
          exchange.onResponse(response -> response.headers().set("content-length", 1));
        });
    assertThat(start().send(request("POST /", "Content-Length: 3") + "abc").message().body)
        .isEqualTo("abc");
  }

  @Test
  void theExchangeOfATunnelEndsWithIt() {
    settings.filter(Filters.setResponseHeader("x-seen", "1"));
    Wire client = start().send(request("GET /", UPGRADE));
    Wire far = arrival().send(head("HTTP/1.1 101 Go", UPGRADE));
    assertThat(client.readHead().fields)
        .contains("x-seen: 1", "connection: upgrade", "upgrade: websocket");
    assertThat(ends).hasValue(0);
    far.reset();
    eventually(() -> assertThat(ends).hasValue(1));
  }

  @Test
  void anApplicationsAttributeReachesTheStrategyAndAFilterReportsAFigureBack() {
    assumeTrue(hosted);
    Key<String> load = Key.named("load");
    List<Optional<String>> users = new CopyOnWriteArrayList<>();
    Balancer noting =
        roster ->
            pick -> {
              users.add(pick.attribute(USER));
              return roster.members().get(0);
            };
    UpstreamPool pool =
        rig.pool(
            it -> it.balancer(noting),
            origin.answering(request -> ok("a", "X-Load: 7")).upstream());
    settings.filter(
        exchange ->
            exchange.onResponse(
                head -> exchange.lease().orElseThrow().report(load, head.headers().get("x-load"))));
    start(pool);
    ChannelHandler names =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext ctx, Object message) {
            if (message instanceof HttpRequest head && head.uri().length() > 1) {
              ctx.fireUserEventTriggered(RequestAttribute.of(USER, head.uri()));
            }
            ctx.fireChannelRead(message);
          }
        };
    Wire client =
        rig.connect(
            rig.host(
                pipeline -> pipeline.addLast(new HttpServerCodec(), names, proxy.newHandler())));
    client.send(request("GET /ann") + request("GET /") + request("GET /bob"));
    assertThat(Stream.generate(client::message).limit(3)).hasSize(3);
    assertThat(users).containsExactly(Optional.of("/ann"), Optional.empty(), Optional.of("/bob"));
    assertThat(pool.members().get(0).report(load).orElseThrow().value()).isEqualTo("7");
  }

  @Test
  void aRouteOverridesTimeoutsAndAttempts() {
    settings
        .route(
            Route.builder()
                .pathPrefix("/quick")
                .responseTimeout(ofMillis(50))
                .to(rig.pool(origin.upstream())))
        .route(
            Route.builder()
                .pathPrefix("/stalls")
                .idleTimeout(ofMillis(50))
                .to(rig.pool(origin.upstream())))
        .route(
            Route.builder()
                .retry(RetryPolicy.builder().attempts(1).build())
                .to(rig.pool(rig.refusing(), origin.upstream())));
    Wire client = listen();
    assertThat(client.ask("GET /once").status()).isEqualTo(502);
    assertThat(client.ask("GET /quick").status()).isEqualTo(504);
    assertThat(client.ask("PUT /stalls", "Content-Length: 1").status()).isEqualTo(408);
  }

  @Test
  void anAnswerThatIsGivenAgainCarriesNothingOverFromAnEarlierClient() {
    FullHttpResponse shared =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.FORBIDDEN,
            Unpooled.wrappedBuffer(new byte[] {'n', 'o'}));
    settings.filter(
        exchange -> {
          exchange.onResponse(response -> response.headers().add("x-for", exchange.target()));
          exchange.respond(shared.retain());
        });
    Wire client = listen();
    assertThat(client.ask("POST /call", "Content-Type: application/grpc").get("grpc-status"))
        .isEqualTo("7");
    for (String target : List.of("/ann", "/bob")) {
      Message answer = client.ask("GET " + target);
      assertThat(answer.status() + answer.body).isEqualTo("403no");
      assertThat(answer.all("x-for")).containsExactly(target);
    }
    eventually(() -> assertThat(shared.refCnt()).isOne());
    shared.release();
  }
}
