package io.evenkeel.netty.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.http.filter.Permit;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What filters and listeners can count on over the life of an exchange. */
class ExchangeLifeTest extends ProxyTest {
  @Test
  void onEndAndTheAccessLogWaitForTheLastByte() {
    String large = "x".repeat(24 << 20);
    CompletableFuture<Channel> channel = new CompletableFuture<>();
    List<String> ends = new CopyOnWriteArrayList<>();
    settings
        .accessListener(access -> ends.add("logged " + access.failure().orElse("success")))
        .filter(
            exchange -> {
              exchange.onEnd(() -> ends.add("onEnd"));
              channel.complete(exchange.channel());
            })
        .filter(Filters.respond(200, "text/plain", large));
    Wire client = start().send(Wire.request("GET /"));
    Message head = client.readHead();
    Waits.get(channel).eventLoop().submit(() -> {}).syncUninterruptibly();
    assertThat(ends).isEmpty();

    assertThat(client.readBody(head).body).hasSameSizeAs(large);
    Waits.eventually(() -> assertThat(ends).containsExactly("logged success", "onEnd"));
  }

  @Test
  void onEndMayCloseTheChannelWithoutCuttingTheResponse() {
    origin.answering("whole");
    settings.filter(exchange -> exchange.onEnd(() -> exchange.channel().close()));
    Wire client = start();
    assertThat(client.ask("GET /").body).isEqualTo("whole");
    assertThat(client.hasInput()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFiltersConnectionCloseEndsTheClientsConnection(boolean filterResponds) {
    origin.answering("last");
    settings.filter(
        exchange -> {
          if (filterResponds) {
            FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
            response.headers().set("connection", "Close");
            exchange.respond(response);
          } else {
            exchange.onResponse(response -> response.headers().set("connection", "x-a, close"));
          }
        });
    Wire client = start();
    assertThat(client.ask("GET /").get("connection")).isEqualTo("close");
    assertThat(client.hasInput()).isFalse();
  }

  @Test
  void aFiltersConnectionCloseSendsAnHttp2ClientAway() {
    assumeFalse(hosted);
    origin.answering("last");
    settings.filter(
        exchange -> exchange.onResponse(response -> response.headers().set("connection", "close")));
    H2Wire client = H2Wire.client(start()).request(1, true, "GET /");
    assertThat(client.next(H2Wire.GOAWAY).number(1)).isZero();
    assertThat(client.skipTo(H2Wire.HEADERS).get("connection")).isNull();
    assertThat(client.skipTo(H2Wire.DATA).payload()).isEqualTo("last");
  }

  @Test
  void aFiltersConnectionCloseOnTheRequestEndsTheUpstreamsConnection() {
    settings.filter(exchange -> exchange.headers().set("connection", "close"));
    Wire client = start().send(Wire.request("GET /"));
    Wire far = origin.accept();
    assertThat(far.readHead().get("connection")).isEqualTo("close");
    far.send(Wire.ok(""));
    assertThat(client.message().get("connection")).isNull();
    assertThat(far.hasInput()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"x-filter: removes", "Connection: expect"})
  void theProxyAsksForTheBodyItselfIfExpectIsRemoved(String how) {
    origin.answering(request -> Wire.ok(request.body));
    if (how.startsWith("x-filter")) {
      settings.filter(Filters.removeRequestHeader("expect"));
    }
    Wire client =
        start().send(Wire.request("PUT /", "Expect: 100-continue", "Content-Length: 4", how));
    assertThat(client.readHead().status()).isEqualTo(100);
    assertThat(client.send("body").message().body).isEqualTo("body");
    assertThat(origin.requests.get(0).get("expect")).isNull();
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void anHttp2ClientThatThenSendsNoBodyIsTheOneToBlame() {
    assumeFalse(hosted);
    settings.filter(Filters.removeRequestHeader("expect")).idleTimeout(Duration.ofMillis(500));
    H2Wire client = H2Wire.client(start()).request(1, false, "PUT /", "expect: 100-continue");
    assertThat(client.next(H2Wire.HEADERS).get(":status")).isEqualTo("100");
    assertThat(client.next(H2Wire.HEADERS).get(":status")).isEqualTo("408");
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void aCallbackThatThrowsLeavesTheOthersToChangeThe502() {
    origin.answering(request -> Wire.ok("secret", "x-upstream: yes"));
    Filter throwing =
        exchange ->
            exchange.onResponse(
                response -> {
                  response.headers().set("x-half-done", "yes");
                  throw new IllegalStateException("expected by the test");
                });
    settings
        .filter(Filters.addResponseHeader("x-outer", "1"))
        .filter(throwing)
        .filter(Filters.addResponseHeader("x-middle", "2"))
        .filter(throwing)
        .filter(Filters.addResponseHeader("x-inner", "3"));
    Message response = start().ask("GET /");
    assertOwnAnswer(response, 502, "proxy_internal_error");
    assertThat(
            Stream.of("x-outer", "x-middle", "x-inner", "x-half-done", "x-upstream")
                .map(response::get))
        .containsExactly("1", "2", "3", null, null);
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aConcurrencyPermitIsFreeByTheTimeTheClientHasItsResponse() {
    origin.answering("a");
    Limiter limiter = Limiter.concurrent(1);
    CompletableFuture<Permit> atEnd = new CompletableFuture<>();
    settings
        .filter(exchange -> exchange.onEnd(() -> limiter.acquire("").thenAccept(atEnd::complete)))
        .filter(Filters.limit(limiter));
    start().ask("GET /");
    assertThat(Waits.get(atEnd).retryAfter()).isEmpty();
  }
}
