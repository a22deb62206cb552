package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class ShutdownTest extends ProxyTest {
  @Test
  void duringTheDelayClientsAreServedAndAskedToClose() {
    origin.answering("a");
    Wire client = start();
    CompletionStage<Void> done = proxy.shutdown(ofHours(1), ofHours(1));
    assertThat(client.ask("GET /").get("connection")).isEqualTo("close");
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("a");
    assertThat(done).isNotDone();
    proxy.close();
    get(done);
  }

  @Test
  void drainingClosesIdleClientsAndFinishesExchanges() {
    Wire idle = start();
    Wire busy = rig.connect(port).send(request("GET /"));
    Wire far = arrival().send(head("HTTP/1.1 200 OK", "Content-Length: 2") + "o");
    Message head = busy.readHead();
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThat(idle.rest()).isEmpty();
    assertThat(rig.connect(port).rest()).isEmpty();
    assertThat(done).isNotDone();

    far.send("k");
    assertThat(busy.readBody(head).body).isEqualTo("ok");
    assertThat(busy.rest()).isEmpty();
    get(done);
  }

  @Test
  void aBusyClientIsToldOfTheCloseRatherThanCutBetweenTwoRequests() {
    origin.answering("a");
    Wire client = start();
    client.ask("GET /");
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThat(rig.connect(port).rest()).isEmpty();
    Message last = client.ask("POST /");
    assertThat(last.body + " " + last.get("connection")).isEqualTo("a close");
    assertThat(client.rest()).isEmpty();
    get(done);
  }

  @Test
  void aResponseThatBeganBeforeTheDrainIsFollowedByOneMore() {
    Wire client = start().send(request("GET /"));
    Wire far = arrival().send(head("HTTP/1.1 200 OK", "Content-Length: 2") + "o");
    Message head = client.readHead();
    proxy.shutdown(Duration.ZERO, ofHours(1));
    far.send("k");
    client.readBody(head);
    client.send(request("GET /"));
    far.readHead();
    far.send(ok("last"));
    assertThat(client.message().get("connection")).isEqualTo("close");
  }

  @Test
  void theGraceEndsExchangesAndTunnelsAndHarmsNoOtherProxy() {
    Wire streaming = start().send(head("GET / HTTP/1.0"));
    arrival().send(head("HTTP/1.1 200 OK") + "endless");
    streaming.readHead();
    Wire tunnel = rig.connect(port).send(request("GET /", UPGRADE));
    arrival().send(head("HTTP/1.1 101 Switching", UPGRADE));
    tunnel.readHead();
    HttpProxy first = proxy;
    origin.answering("other");
    Wire other = listen();

    get(first.shutdown(Duration.ZERO, ofMillis(50)));
    assertThat(streaming.endsInReset()).isTrue();
    assertThat(tunnel.endsInReset()).isTrue();
    assertThat(rig.outcomes()).containsExactlyInAnyOrder(Outcome.CANCELLED, Outcome.SUCCESS);
    assertThat(other.ask("GET /").body).isEqualTo("other");
  }

  @Test
  void aTunnelGoesOnDuringTheGrace() {
    Wire idle = start();
    Wire tunnel = rig.connect(port).send(request("GET /", UPGRADE));
    Wire far = arrival().send(head("HTTP/1.1 101 Switching", UPGRADE));
    tunnel.readHead();
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThat(idle.rest()).isEmpty();
    assertThat(done).isNotDone();

    tunnel.send("up").halfClose();
    far.send(far.rest() + " and down").close();
    assertThat(tunnel.rest()).isEqualTo("up and down");
    get(done);
  }
}
