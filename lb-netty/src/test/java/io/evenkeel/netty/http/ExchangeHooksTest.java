package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The hooks on attempts and on errors, and what access listeners see. */
class ExchangeHooksTest extends FeatureTest {
  private static final ErrorHandler JSON =
      ErrorHandler.template(
          "application/json",
          "{\"status\": {status}, \"error\": \"{error}\", \"id\": \"{request-id}\"}");

  @Test
  void eachAttemptGetsItsOwnHeadersAndKnowsItsUpstream() {
    origin.answering(any -> head("HTTP/1.1 503 Busy", "Content-Length: 0"));
    Origin second = rig.origin().answering("a");
    List<Outcome> outcomes = new CopyOnWriteArrayList<>();
    backend.retry(RetryPolicy.builder().statuses(status -> status == 503).build());
    Backend both = backendOf(origin, second);
    settings
        .backend(both)
        .filter(
            exchange ->
                exchange.onAttempt(
                    attempt -> {
                      attempt
                          .headers()
                          .add("x-for", attempt.number() + " " + attempt.upstream().authority());
                      attempt.setTarget(attempt.target() + "x");
                      attempt.onEnd(outcomes::add);
                    }));
    listen().ask("GET /", "X_For: forged");

    assertThat(second.requests.get(0).all("x-for"))
        .containsExactly("2 " + both.pool().members().get(1).upstream().authority());
    assertThat(second.requests.get(0).target()).isEqualTo("/x");
    assertThat(second.requests.get(0).get("x_for")).isNull();
    assertThat(forwarded().get("x-for")).startsWith("1 ");
    assertThat(outcomes).containsExactly(Outcome.UNAVAILABLE, Outcome.SUCCESS);
  }

  @Test
  void aHookThatThrowsGives502() {
    Wire client = start(exchange -> exchange.onAttempt(attempt -> attempt.setTarget("no slash")));
    assertThat(client.ask("GET /").status()).isEqualTo(502);
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void theErrorHandlerShapesEveryErrorOfTheProxy() {
    origin.answering(any -> ok("the upstream's").replace("200 OK", "500 No"));
    settings.errors(JSON).filter(Filters.requestId("x-id"));
    settings.route(Route.builder().path("/down").to(backendOf(rig.refusing())));
    settings.route(Route.builder().path("/denied").deny(List.of("127.0.0.0/8")).build());
    settings.route(
        Route.builder()
            .path("/bare")
            .filter(it -> it.respond(HttpResponseStatus.UNAUTHORIZED))
            .build());
    settings.route(
        Route.builder()
            .path("/own")
            .filter(Filters.respond(418, "text/plain", "the filter's"))
            .build());
    settings.route(Route.builder().path("/up").to(backendOf(origin)));
    Wire client = listen();

    Message down = client.ask("GET /down", "X-Id: 7");
    assertThat(down.body)
        .isEqualTo("{\"status\": 502, \"error\": \"connect_refused\", \"id\": \"7\"}");
    assertThat(down.get("content-type")).isEqualTo("application/json");
    assertThat(down.get("x-id")).isEqualTo("7");
    assertThat(client.ask("GET /other").body).contains("404", "no_route");
    assertThat(client.ask("GET /denied").body).contains("403", "forbidden");
    assertThat(client.ask("GET /bare").body).contains("401", "unauthorized");
    assertThat(client.ask("GET /own").body).isEqualTo("the filter's");
    assertThat(client.ask("GET /up").body).isEqualTo("the upstream's");
  }

  @Test
  void aRequestThatCannotBeReadIsShapedToo() {
    assumeFalse(way == Way.HTTP_2, "the translator would refuse it");
    settings.errors(JSON);
    assertThat(start().send(head("GET / HTTP/1.1")).message().body).contains("400", "bad_request");
  }

  @Test
  void grpcClientsStillGetGrpcStatuses() {
    settings.errors(JSON).backend(backendOf(new Upstream[0]));
    Message response =
        listen().send(post("/a.B/C", "", "Content-Type: application/grpc")).message();
    assertThat(response.get("grpc-status")).isEqualTo("14");
    assertThat(response.body).isEmpty();
  }

  @Test
  void aHandlerThatThrowsLeavesTheUsualResponse() {
    settings
        .errors(error -> error.setStatus(HttpResponseStatus.OK))
        .backend(backendOf(new Upstream[0]));
    assertThat(listen().ask("GET /").body).startsWith("503");
  }

  @Test
  void accessListenersSeeTheAttributes() {
    Key<String> user = Key.named("user");
    origin.answering("a");
    start(exchange -> exchange.onResponse(any -> exchange.setAttribute(user, "u1"))).ask("GET /");
    eventually(
        () ->
            assertThat(log)
                .extracting(access -> access.attribute(user))
                .containsExactly(Optional.of("u1")));
  }
}
