package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The first attempt always goes to {@code origin}, and the hedge to {@code spare}. */
class HedgingTest extends ProxyTest {
  private static final String BUSY = head("HTTP/1.1 503 Busy", "Content-Length: 4") + "busy";

  private static final Hedging AT_ONCE = Hedging.builder().after(ofMillis(1)).build();

  private final Origin spare = rig.origin();
  private final List<Access> log = new CopyOnWriteArrayList<>();
  private UpstreamPool pool;

  private Wire startHedging() {
    return startHedging(origin.upstream());
  }

  private Wire startHedging(Upstream first) {
    backend.retry(RetryPolicy.builder().attempts(2).build());
    pool = rig.pool(it -> it.hedging(AT_ONCE), first, spare.upstream());
    settings.accessListener(log::add);
    return start(pool);
  }

  private Wire hedgeArrival() {
    Wire far = spare.accept();
    far.readHead();
    return far;
  }

  @Test
  void aHedgeThatRespondsFirstWinsAndTheLoserIsNotBlamed() {
    Wire client = startHedging().send(request("GET /"));
    Wire first = arrival();
    hedgeArrival().send(ok("hedge"));

    assertThat(client.message().body).isEqualTo("hedge");
    assertThat(first.rest()).isEmpty();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.SUCCESS);
    assertThat(pool.explainLoad().hedgesWon()).isEqualTo(1);
    Waits.eventually(() -> assertThat(log).hasSize(1));
    assertThat(log.get(0).hedges()).isEqualTo(1);
    assertThat(log.get(0).hedgeWon()).isTrue();
    assertThat(log.get(0).upstream()).contains(spare.upstream());
  }

  @Test
  void theFirstAttemptCanStillWin() {
    Wire client = startHedging().send(request("GET /"));
    Wire hedge = hedgeArrival();
    arrival().send(ok("first"));

    assertThat(client.message().body).isEqualTo("first");
    assertThat(hedge.rest()).isEmpty();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.SUCCESS);
    assertThat(pool.explainLoad().hedgesSent()).isEqualTo(1);
    assertThat(pool.explainLoad().hedgesWon()).isZero();
  }

  @Test
  void a503LosesToASlower200() {
    Wire client = startHedging().send(request("GET /"));
    Wire first = arrival();
    hedgeArrival().send(BUSY);
    rig.expectOutcomes(Outcome.UNAVAILABLE);
    first.send(ok("slow"));

    assertThat(client.message().body).isEqualTo("slow");
    rig.expectOutcomes(Outcome.UNAVAILABLE, Outcome.SUCCESS);
  }

  @Test
  void theLast503ReachesTheClient() {
    Wire client = startHedging().send(request("GET /"));
    Wire hedge = hedgeArrival();
    arrival().send(BUSY);
    hedge.send(BUSY);

    assertThat(client.message().body).isEqualTo("busy");
    rig.expectOutcomes(Outcome.UNAVAILABLE, Outcome.UNAVAILABLE);
  }

  @Test
  void aHedgeOfAStuckConnectGetsAPartlyArrivedBodyAndThenTheRest() {
    Wire client =
        startHedging(rig.unanswering()).send(request("PUT /", "Content-Length: 10") + "start");
    Wire hedge = hedgeArrival();
    assertThat(hedge.read(5)).isEqualTo("start");

    client.send("-rest");
    assertThat(hedge.read(5)).isEqualTo("-rest");
    hedge.send(ok("stored"));
    assertThat(client.message().body).isEqualTo("stored");
  }

  /**
   * Leaves an idle connection to the origin, because a connect that outlasts the delay is hedged.
   */
  private Wire connectedThrough(Wire client) {
    client.send(request("POST /first", "Content-Length: 0"));
    Wire far = arrival().send(ok("first"));
    assertThat(client.message().body).isEqualTo("first");
    return far;
  }

  /** A later request's hedge shows that the delay has passed for the earlier one too. */
  private void assertNoHedgeSoFar() {
    rig.connect(port).send(request("GET /later"));
    assertThat(spare.accept().readHead().target()).isEqualTo("/later");
    assertThat(pool.explainLoad().hedgesSent()).isEqualTo(1);
  }

  @Test
  void anUploadIsHedgedOnlyOnceItHasAllCome() {
    Wire client = startHedging();
    Wire first = connectedThrough(client);
    client.send(request("PUT /", "Content-Length: 10") + "start");
    first.readHead();
    assertThat(first.read(5)).isEqualTo("start");
    assertNoHedgeSoFar();

    client.send("-rest");
    assertThat(hedgeArrival().read(10)).isEqualTo("start-rest");
  }

  @Test
  void aBodyTooLargeToKeepIsNeverHedged() {
    String body = noise(70_000);
    Wire client = startHedging();
    Wire first = connectedThrough(client);
    client.send(request("PUT /", "Content-Length: " + body.length()));
    first.readHead();
    client.send(body);
    assertThat(first.read(body.length())).isEqualTo(body);
    assertNoHedgeSoFar();
  }

  @Test
  void aPostIsNeverHedged() {
    startHedging().send(request("POST /", "Content-Length: 0"));
    arrival();
    assertNoHedgeSoFar();
  }

  @Test
  void anUpgradeIsNeverHedged() {
    startHedging().send(request("GET /", UPGRADE));
    arrival();
    assertNoHedgeSoFar();
  }

  @Test
  void aRouteMayHedgeItsPostsThoughThePoolDoesNotHedge() {
    UpstreamPool plain = rig.pool(origin.upstream(), spare.upstream());
    settings.route(Route.builder().idempotent(true).hedging(AT_ONCE).to(plain));
    Wire client = listen().send(request("POST /", "Content-Length: 4") + "read");
    Wire hedge = hedgeArrival();
    assertThat(hedge.read(4)).isEqualTo("read");
    hedge.send(ok("hedge"));

    assertThat(client.message().body).isEqualTo("hedge");
  }

  @Test
  void aClientThatLeavesCancelsEveryAttempt() {
    Wire client = startHedging().send(request("GET /"));
    Wire first = arrival();
    Wire hedge = hedgeArrival();
    client.reset();

    assertThat(first.rest()).isEmpty();
    assertThat(hedge.rest()).isEmpty();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.CANCELLED);
  }
}
