package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class UpstreamFaultTest extends ProxyTest {
  private final Origin spare = rig.origin().answering(request -> ok("spare" + request.body));

  private Wire startWithSpare() {
    return start(origin.upstream(), spare.upstream());
  }

  /** Leaves a kept connection behind, and returns the upstream's end of it. */
  private Wire warmUp(Wire client) {
    client.send(request("GET /"));
    Wire far = arrival().send(ok("first"));
    client.message();
    return far;
  }

  @Test
  void anyMethodMovesOnFromAFailedConnect() {
    Wire client = start(rig.refusing(), spare.upstream());
    inBackground(() -> client.send(request("POST /", "Content-Length: 300000") + noise(300_000)));
    assertThat(client.message().body).isEqualTo("spare" + noise(300_000));
    rig.expectOutcomes(Outcome.FAILURE, Outcome.SUCCESS);
  }

  @Test
  void attemptsAreBounded() {
    Wire client = start(rig.refusing(), rig.refusing(), rig.refusing(), spare.upstream());
    assertOwnAnswer(client.ask("GET /"), 502, "connection_refused");
    assertThat(spare.connections).isEmpty();
  }

  @Test
  void aPoolThatRefusesEverywhereStays502OnceAllAreEjected() {
    Wire client = start(rig.refusing(), rig.refusing());
    for (int request = 0; request < 12; request++) {
      assertOwnAnswer(client.ask("GET /"), 502, "connection_refused");
    }
  }

  @Test
  void anEmptyPoolIs503AndAnErrorResponseToHeadHasNoBody() {
    Wire client = start(rig.pool());
    assertThat(client.send(request("HEAD /")).readHead().status()).isEqualTo(503);
    assertOwnAnswer(client.ask("GET /"), 503, "destination_unavailable");
  }

  @Test
  void aConnectTimeoutIs504() {
    backend.dialer(Dialer.builder().connectTimeout(ofMillis(50)).build());
    assertOwnAnswer(start(rig.unanswering()).ask("GET /"), 504, "connection_timeout");
  }

  @Test
  void silenceIs504AndIsNotRetriedAndALateReplyReachesNobody() {
    backend.responseTimeout(ofMillis(100));
    Wire client = startWithSpare().send(request("GET /"));
    Wire far = arrival();
    assertOwnAnswer(client.message(), 504, "connection_read_timeout");
    assertThat(far.rest()).isEmpty();
    assertThat(spare.connections).isEmpty();
    rig.expectOutcomes(Outcome.TIMEOUT);
  }

  @Test
  void anUpstreamThatNeverInvitesTheBodyIsTheSilentOne() {
    backend.responseTimeout(ofMillis(100));
    Wire client = start();
    assertThat(client.ask("PUT /", "Expect: 100-continue", "Content-Length: 1").status())
        .isEqualTo(504);
  }

  @Test
  void anUpstreamThatStallsInARefusalOfAWithheldBodyIsTheSilentOne() {
    backend.responseTimeout(ofMillis(500));
    start().send(request("PUT /", "Expect: 100-continue", "Content-Length: 1"));
    arrival().send(head("HTTP/1.1 401 Who", "Content-Length: 9"));
    rig.expectOutcomes(Outcome.TIMEOUT);
  }

  @Test
  void aResetWhileBothDirectionsAreBackedUpEndsTheExchange() {
    Wire client = start().send(request("PUT /", "Content-Length: " + Flood.TOTAL));
    Wire far = arrival().send(head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL));
    new Flood(client).expectHeldBack();
    new Flood(far).expectHeldBack();
    far.reset();
    rig.expectOutcomes(Outcome.FAILURE);
  }

  @Test
  void anIdempotentRequestIsSentAgainWithTheSameBytes() {
    Wire client = startWithSpare().send(request("PUT /", "Content-Length: 65536") + noise(65_536));
    Wire far = arrival();
    far.read(65_536);
    far.close();
    assertThat(client.message().body).isEqualTo("spare" + noise(65_536));
    assertThat(spare.requests.get(0).all("x-forwarded-for")).hasSize(1);
  }

  @Test
  void aPostOrALargeBodyOrABegunAnswerIsNotSentAgain() {
    Wire client = startWithSpare().send(request("POST /"));
    arrival().close();
    assertOwnAnswer(client.message(), 502, "connection_terminated");

    client.send(request("PUT /", "Content-Length: 65537") + noise(65_537));
    Wire far = arrival();
    far.read(65_537);
    far.close();
    assertOwnAnswer(client.message(), 502, "connection_terminated");

    client.send(request("GET /"));
    arrival().send("HTTP/1.1 2").close();
    assertOwnAnswer(client.message(), 502, "http_response_incomplete");
    assertThat(spare.connections).isEmpty();
  }

  @Test
  void aStaleSocketIsReplacedAndIsNoFault() {
    Wire client = startWithSpare();
    Wire stale = warmUp(client);
    client.send(request("GET /"));
    stale.readHead();
    stale.close();
    Wire fresh = arrival().send(ok("fresh"));
    assertThat(client.message().body).isEqualTo("fresh");

    client.send(request("POST /"));
    fresh.readHead();
    fresh.reset();
    assertThat(client.message().status()).isEqualTo(502);
    rig.expectOutcomes(Outcome.SUCCESS, Outcome.SUCCESS, Outcome.CANCELLED);
  }

  @Test
  void strayBytesAreNeverTakenForTheNextAnswer() {
    Wire client = start();
    Wire idle = warmUp(client).send(ok("stray"));
    assertThat(idle.rest()).isEmpty();

    client.send(request("GET /1") + request("GET /2"));
    arrival().send(ok("one") + ok("stray"));
    arrival().send(ok("two"));
    assertThat(List.of(client.message().body, client.message().body)).containsExactly("one", "two");
  }

  @Test
  void aMalformedReplyIs502() {
    Wire client = start(rig.pool(pool -> pool.ejection(Ejection.off()), origin.upstream()));
    for (String reply :
        List.of(
            "SSH-2.0\r\n\r\n",
            head("HTTP/1.1 12345 What"),
            head("HTTP/1.1 200 OK", "Transfer-Encoding: gzip", "Content-Length: 1"),
            head("HTTP/1.1 200 OK", "Content-Length: 1", "Content-Length: 2"),
            head("HTTP/1.1 101 Unasked", UPGRADE))) {
      client.send(request("GET /"));
      arrival().send(reply);
      assertOwnAnswer(client.message(), 502, "http_protocol_error");
    }
  }

  @Test
  void aCutBodyLooksCutInEveryFraming() {
    start(rig.pool(pool -> pool.ejection(Ejection.off()), origin.upstream()));
    for (String version : List.of("1.1", "1.0")) {
      Map<String, Consumer<Wire>> cuts =
          Map.of(
              "Content-Length: 9",
              Wire::close,
              CHUNKED,
              far -> far.send("zz\r\n"),
              "X-Until: close",
              Wire::reset);
      cuts.forEach(
          (framing, cut) -> {
            Wire client = rig.connect(port).send(head("GET / HTTP/" + version, "Host: a"));
            Wire far = arrival().send(head("HTTP/1.1 200 OK", framing) + chunk("a"));
            Message head = client.readHead();
            cut.accept(far);
            assertThatThrownBy(() -> client.readBody(head))
                .as(framing)
                .isInstanceOf(Wire.Cut.class);
          });
    }
    rig.expectOutcomes(Collections.nCopies(6, Outcome.FAILURE).toArray(Outcome[]::new));
  }

  @Test
  void statusesAreClassifiedAsTheApplicationSays() {
    origin.answering(
        request -> head("HTTP/1.1 " + request.target().substring(1) + " X", "Content-Length: 0"));
    Wire client = start();
    client.ask("GET /404");
    client.ask("GET /503");
    rig.expectOutcomes(Outcome.SUCCESS, Outcome.UNAVAILABLE);
    backend.statusOutcomes(status -> status == 429 ? Outcome.UNAVAILABLE : Outcome.SUCCESS);
    start().ask("GET /429");
    rig.expectOutcomes(Outcome.SUCCESS, Outcome.UNAVAILABLE, Outcome.UNAVAILABLE);
  }

  @Test
  void aClientThatLeavesTheQueueNeverReachesTheUpstream() {
    // On one loop, each answer shows that what was sent before it has been handled.
    rig.keepToOneLoop();
    Wire running =
        start(rig.pool(pool -> pool.maxInFlight(1).queueSize(1), origin.upstream()))
            .send(request("GET /"));
    Wire far = arrival();
    Wire leaving = rig.connect(port).send(request("GET /leaving"));
    Wire refused = rig.connect(port);
    refused.ask("GET a");
    assertOwnAnswer(rig.connect(port).ask("GET /"), 503, "connection_limit_reached");
    assertThat(leaving.halfClose().rest()).isEmpty();
    rig.connect(port).ask("GET a");

    rig.connect(port).send(request("GET /staying"));
    far.send(ok("a"));
    running.message();
    assertThat(far.readHead().target()).isEqualTo("/staying");
  }

  @Test
  void aStrategyThatThrowsIs502Not500() {
    Balancer broken =
        roster ->
            pick -> {
              throw new IllegalStateException("broken on purpose");
            };
    assertOwnAnswer(
        start(rig.pool(pool -> pool.balancer(broken), origin.upstream())).ask("GET /"),
        502,
        "proxy_internal_error");
  }

  @Test
  void aLeaseCountsFromThePickThoughTheConnectHangs() {
    backend.dialer(Dialer.builder().connectTimeout(Duration.ofHours(1)).build());
    UpstreamPool pool = rig.pool(rig.unanswering());
    Wire client = start(pool).send(request("GET /"));
    Waits.eventually(() -> assertThat(pool.members().get(0).inFlight()).isOne());
    client.reset();
    rig.expectOutcomes(Outcome.CANCELLED);
  }
}
