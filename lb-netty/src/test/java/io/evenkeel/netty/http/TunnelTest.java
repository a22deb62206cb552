package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.testing.Wire;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TunnelTest extends ProxyTest {
  private static final String ACCEPTED = head("HTTP/1.1 101 Switching", UPGRADE);

  @Test
  void bytesThatRideWithTheUpgradeAreKeptAndEachDirectionEndsByItself() {
    String early = hosted ? "" : "early\r\n\r\n"; // an application's codec would consume them
    Wire client = start().send(request("GET /", UPGRADE) + early);
    Wire far = arrival().send(ACCEPTED + "welcome").halfClose();
    assertThat(client.readHead().get("upgrade")).isEqualTo("websocket");
    assertThat(client.rest()).isEqualTo("welcome");
    client.send("bye").halfClose();
    assertThat(far.rest()).isEqualTo(early + "bye");
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aRefusedUpgradeLeavesBothConnectionsSpeakingHttp() {
    origin.answering(request -> ok(request.target()));
    Wire client = start().send(request("GET /1", UPGRADE) + request("GET /2"));
    assertThat(List.of(client.message().body, client.message().body)).containsExactly("/1", "/2");
    assertThat(origin.requests.get(1).get("x-forwarded-for")).isNotNull();
  }

  @Test
  void aTunnelOutlivesTheHttpTimeoutsButNotItsOwn() {
    settings.idleTimeout(ofMillis(400)).tunnelTimeout(ofMillis(800));
    Wire client = start().send(request("GET /", UPGRADE));
    Wire far = arrival();
    long opened = System.nanoTime();
    far.send(ACCEPTED);
    client.readHead();
    assertThat(client.rest()).isEmpty();
    assertThat(Duration.ofNanos(System.nanoTime() - opened)).isGreaterThanOrEqualTo(ofMillis(800));
    assertThat(far.rest()).isEmpty();
  }
}
