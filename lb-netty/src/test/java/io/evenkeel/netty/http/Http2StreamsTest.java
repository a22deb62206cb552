package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.GOAWAY;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static io.evenkeel.netty.testing.H2Wire.INITIAL_WINDOW;
import static io.evenkeel.netty.testing.H2Wire.PING;
import static io.evenkeel.netty.testing.H2Wire.RESET;
import static io.evenkeel.netty.testing.H2Wire.client;
import static io.evenkeel.netty.testing.H2Wire.numbers;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.H2Wire.Frame;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http2.Http2Error;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How an HTTP/2 client's streams are counted, held back, timed and drained. */
class Http2StreamsTest extends Http2ClientFixture {
  @Test
  void eachStreamIsCountedAndCancelledByItself() {
    H2Wire client = start().request(1, true, "GET /");
    Wire first = arrival();
    client.request(3, true, "GET /");
    Wire second = arrival();
    assertThat(pool.members().get(0).inFlight()).isEqualTo(2);
    client.reset(1, Http2Error.CANCEL);
    assertThat(first.rest()).isEmpty();
    second.send(head("HTTP/1.1 200 OK", "Content-Length: 9") + "cut").close();
    assertThat(client.skipTo(RESET).number(0)).isEqualTo((int) Http2Error.INTERNAL_ERROR.code());
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.FAILURE);
  }

  @Test
  void aLostConnectionReleasesEveryStream() {
    H2Wire client =
        start().request(1, true, "GET /").request(3, false, "POST /").data(3, false, "part");
    arrival();
    arrival();
    client.wire.reset();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.CANCELLED);
  }

  @Test
  void aStalledDownloadHoldsItsUpstreamBackAndNoSibling() {
    H2Wire client = start(INITIAL_WINDOW, 10).request(1, true, "GET /");
    new Flood(arrival().send(head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL)))
        .expectHeldBack();
    client.next(HEADERS);
    assertThat(client.next(DATA).payload()).hasSize(10);
    origin.answering("sibling");
    client.request(3, true, "GET /").next(HEADERS);
    assertThat(client.body()).isEqualTo("sibling");
  }

  @Test
  void aStalledUploadHoldsItsClientBackAndNoSibling() {
    H2Wire client = start().request(1, false, "PUT /").roundTrip();
    arrival();
    String block = noise(16_384);
    int sent = 0;
    while (client.window(1) >= block.length()
        || client.roundTrip().roundTrip().window(1) >= block.length()) {
      client.dataWhenAllowed(1, block);
      assertThat(sent += block.length()).isLessThan(Flood.TOTAL);
    }
    origin.answering(request -> ok(String.valueOf(request.body.length())));
    client.request(3, false, "PUT /");
    IntStream.range(0, 100).forEach(count -> client.dataWhenAllowed(3, block));
    client.data(3, true, "").next(HEADERS);
    assertThat(client.body()).isEqualTo("1638400");
  }

  @Test
  void aClientThatNeverOpensItsWindowLosesTheStream() {
    settings.idleTimeout(ofMillis(500));
    origin.answering("more than the window");
    assertThat(start(INITIAL_WINDOW, 1).request(1, true, "GET /").skipTo(RESET).stream()).isOne();
  }

  @Test
  void drainingTakesWhatWasOnItsWayAndThenNamesTheLastStream() {
    H2Wire client = start().request(1, true, "GET /");
    Wire first = arrival();
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThat(client.next(GOAWAY).number(0)).isEqualTo(Integer.MAX_VALUE);
    Frame ping = client.next(PING);
    client.request(3, true, "GET /").send(PING, 1, 0, ping.payload());
    assertThat(client.next(GOAWAY).payload()).isEqualTo(numbers(3, 0));

    for (Wire far : List.of(first, arrival())) {
      far.send(ok("done"));
      client.next(HEADERS);
      assertThat(client.body()).isEqualTo("done");
    }
    assertThat(client.wire.endsInReset()).isFalse();
    client.wire.close();
    get(done);
  }

  @Test
  void aRequestWithABodyThatCrossesTheLastGoAwayHarmsNoOther() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    proxy.shutdown(Duration.ZERO, ofHours(1));
    client.next(GOAWAY);
    client.send(PING, 1, 0, client.next(PING).payload());
    assertThat(client.next(GOAWAY).number(0)).isOne();

    client.request(3, false, "POST /").data(3, true, "late").send(PING, 0, 0, "12345678");
    client.skipTo(PING);
    far.send(ok("done"));

    assertThat(client.next(HEADERS).stream()).isOne();
    assertThat(client.body()).isEqualTo("done");
    assertThat(origin.connections).hasSize(1);
  }

  @Test
  void anIdleConnectionGetsGoAway() {
    settings.idleTimeout(ofMillis(300));
    assertThat(start().next(GOAWAY).number(1)).isZero();
  }

  @Test
  void aDownloadThatKeepsMovingOutlastsTheTimeout() {
    settings.idleTimeout(ofMillis(700));
    origin.answering(noise(200_000));
    H2Wire client = start(INITIAL_WINDOW, 1).request(1, true, "GET /");
    client.next(HEADERS);
    // One byte per poll, for twice the timeout.
    await()
        .during(ofMillis(1400))
        .pollInterval(ofMillis(30))
        .until(() -> client.grant(1, 1).next().type() == DATA);
  }

  @Test
  void aStreamOutlivesAReloadAndTheNextOneFollowsIt() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    proxy.reconfigure(HttpProxy.builder().pool(rig.pool(rig.origin().answering("new").upstream())));
    client.request(3, true, "GET /").next(HEADERS);
    assertThat(client.body()).isEqualTo("new");
    far.send(Wire.ok("old"));
    assertThat(client.next(HEADERS).stream()).isOne();
    assertThat(client.body()).isEqualTo("old");
  }

  @Test
  void theEndOfTheGraceCutsOpenStreams() {
    H2Wire client = start().request(1, true, "GET /");
    Wire far = arrival();
    Waits.get(proxy.shutdown(Duration.ZERO, Duration.ofMillis(20)));
    assertThat(client.wire.endsInReset()).isTrue();
    assertThat(far.rest()).isEmpty();
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void stalledStreamsCannotFillTheWindowOfAnUpstreamThatNamesNoLimit() {
    rig.keepToOneLoop(); // only clients on one loop share an upstream connection
    Dialer dialer = Dialer.builder().connectTimeout(Waits.PATIENCE).http2(true).build();
    Backend backend = rig.own(Backend.builder().dialer(dialer).build(pool));
    int port = rig.serve(HttpProxy.builder().backend(backend).build().initializer());
    for (int count = 0; count < 1; count++) {
      H2Wire client = client(rig.connect(port));
      IntStream.range(0, 120).forEach(index -> client.request(2 * index + 1, true, "GET /"));
    }

    H2Wire first = H2Wire.server(origin.accept());
    IntStream.range(0, 100).forEach(count -> first.next(HEADERS));

    H2Wire.server(origin.accept()).next(HEADERS);
    // Netty renews the connection's window only while less than half of it is held.
    assertThat(1024 * first.roundTrip().window(3)).isLessThan(first.window(0) / 2);
  }
}
