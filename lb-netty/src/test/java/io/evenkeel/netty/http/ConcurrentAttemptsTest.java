package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Internals;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import org.junit.jupiter.api.Test;

/** The first attempt always goes to {@code origin}, and the hedge to {@code spare}. */
class ConcurrentAttemptsTest extends ProxyTest {
  private static final String BUSY = head("HTTP/1.1 503 Busy", "Content-Length: 4") + "busy";

  private final Origin spare = rig.origin();

  private Wire startHedging() {
    backend.retry(Internals.hedging(RetryPolicy.builder().attempts(2), ofMillis(1)).build());
    return start(origin.upstream(), spare.upstream());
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
  }

  @Test
  void theFirstAttemptCanStillWin() {
    Wire client = startHedging().send(request("GET /"));
    Wire hedge = hedgeArrival();
    arrival().send(ok("first"));

    assertThat(client.message().body).isEqualTo("first");
    assertThat(hedge.rest()).isEmpty();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.SUCCESS);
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
  void aHedgeGetsAPartlyArrivedBodyAndThenTheRest() {
    Wire client = startHedging().send(request("PUT /", "Content-Length: 10") + "start");
    Wire first = arrival();
    Wire hedge = hedgeArrival();
    assertThat(first.read(5)).isEqualTo("start");
    assertThat(hedge.read(5)).isEqualTo("start");

    client.send("-rest");
    assertThat(first.read(5)).isEqualTo("-rest");
    assertThat(hedge.read(5)).isEqualTo("-rest");
    hedge.send(ok("stored"));
    assertThat(client.message().body).isEqualTo("stored");
  }

  @Test
  void aBodyTooLargeToKeepEndsHedging() {
    String body = noise(70_000);
    Wire client = startHedging().send(request("PUT /", "Content-Length: " + body.length()));
    Wire first = arrival();
    Wire hedge = hedgeArrival();

    client.send(body);
    assertThat(first.read(body.length())).isEqualTo(body);
    assertThat(hedge.rest()).hasSizeLessThan(body.length());
    rig.expectOutcomes(Outcome.CANCELLED);
    first.send(ok("stored"));
    assertThat(client.message().body).isEqualTo("stored");
  }

  @Test
  void aPostIsNeverHedged() {
    Wire poster = startHedging().send(request("POST /post", "Content-Length: 0"));
    Wire posted = arrival();

    // A later request's hedge shows that the delay has passed for the POST too.
    rig.connect(port).send(request("GET /get"));
    assertThat(spare.accept().readHead().target()).isEqualTo("/get");
    posted.send(ok("once"));
    assertThat(poster.message().body).isEqualTo("once");
    assertThat(spare.connections).hasSize(1);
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
