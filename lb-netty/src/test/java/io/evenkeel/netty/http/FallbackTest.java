package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.StickySessions;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FallbackTest extends FeatureTest {
  private final Origin spare = rig.origin().answering("spare");

  private Wire fallingBackFrom(Backend first) {
    settings.route(Route.builder().fallback(backendOf(spare)).to(first));
    return listen();
  }

  @Test
  void anyRequestThatNoUpstreamHasHadGoesToTheOtherPool() {
    String large = noise(200_000);
    assertThat(fallingBackFrom(backendOf(rig.refusing())).send(post("/", large)).message().body)
        .isEqualTo("spare");
    assertThat(spare.requests.get(0).body).isEqualTo(large);
    eventually(() -> assertThat(log).hasSize(1));
    assertThat(log.get(0).failure()).isEmpty();
  }

  @Test
  void anEmptyPoolFallsBack() {
    assertThat(fallingBackFrom(backendOf(new Upstream[0])).ask("GET /").body).isEqualTo("spare");
  }

  @Test
  void afterATimeoutOnlyAnIdempotentRequestIsSentAgain() {
    backend.responseTimeout(ofMillis(50));
    Backend silent = backendOf(origin);
    backend.responseTimeout(ofSeconds(60));
    Wire client = fallingBackFrom(silent);
    assertThat(client.send(post("/", "once")).message().status()).isEqualTo(504);
    assertThat(client.send(withBody("PUT /", "twice")).message().body).isEqualTo("spare");
    assertThat(spare.requests).extracting(it -> it.body).containsExactly("twice");
  }

  @Test
  void aStatusFallsBackOnlyIfTheRetryPolicyListsIt() {
    origin.answering(
        asked -> head("HTTP/1.1 " + asked.target().substring(1) + " No", "Content-Length: 0"));
    backend.retry(RetryPolicy.builder().statuses(status -> status == 503).build());
    Wire client = fallingBackFrom(backendOf(origin));
    assertThat(client.ask("GET /500").status()).isEqualTo(500);
    assertThat(client.ask("GET /503").body).isEqualTo("spare");
    assertThat(client.send(post("/503", "x")).message().status()).isEqualTo(503);
  }

  @Test
  void aFilterMayAnswerInsteadEvenAfterWaiting() {
    Filter cached =
        exchange ->
            exchange.waitFor(
                CompletableFuture.supplyAsync(() -> "cached"),
                text -> Filters.respond(200, "text/plain", text).apply(exchange));
    settings.filter(Filters.fallback(cached)).backend(backendOf(rig.refusing()));
    assertThat(listen().send(post("/", "x")).message().body).isEqualTo("cached");
    assertLogged("connect_refused");
  }

  @Test
  void aFallbackThatDoesNothingOrFailsTooLeavesAnError() {
    settings.route(
        Route.builder()
            .path("/idle")
            .filter(Filters.fallback(exchange -> {}))
            .to(backendOf(rig.refusing())));
    settings.route(
        Route.builder().fallback(backendOf(new Upstream[0])).to(backendOf(rig.refusing())));
    Wire client = listen();
    assertThat(client.ask("GET /idle").status()).isEqualTo(502);
    assertThat(client.ask("GET /").status()).isEqualTo(503);
  }

  @Test
  void aStickySessionDoesNotMoveToTheFallback() {
    settings.filter(StickySessions.builder("sixteen characters").build());
    assertThat(fallingBackFrom(backendOf(rig.refusing())).ask("GET /").get("set-cookie")).isNull();
  }
}
