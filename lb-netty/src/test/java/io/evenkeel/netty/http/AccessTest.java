package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccessTest extends ProxyTest {
  private final List<Access> heard = new CopyOnWriteArrayList<>();

  @BeforeEach
  void listenToAccesses() {
    settings.accessListener(heard::add);
  }

  private Access only() {
    eventually(() -> assertThat(heard).hasSize(1));
    return heard.get(0);
  }

  @Test
  void aRetriedExchangeIsOneEntry() {
    origin.answering("hello");
    start(rig.refusing(), origin.upstream())
        .send(request("POST /a?b", "Content-Length: 3") + "abc")
        .message();
    Access access = only();
    assertThat(access.clientAddress().orElseThrow().getHostAddress()).isEqualTo("127.0.0.1");
    assertThat(access.method()).hasValue("POST");
    assertThat(access.target()).hasValue("/a?b");
    assertThat(access.route()).isEqualTo("test");
    assertThat(access.upstream()).hasValue(origin.upstream());
    assertThat(access.attempts()).isEqualTo(2);
    assertThat(access.status()).hasValue(200);
    assertThat(List.of(access.bytesReceived(), access.bytesSent())).containsExactly(3L, 5L);
    assertThat(access.timeToHead().orElseThrow())
        .isBetween(access.timeToConnect().orElseThrow(), access.duration());
    assertThat(access.failure()).isEmpty();
  }

  @Test
  void anErrorResponseHasItsCause() {
    Message answer = start(rig.refusing()).ask("GET /");
    assertThat(only().status()).hasValue(502);
    assertThat(only().failure()).hasValue("connect_refused");
    assertThat(only().bytesSent()).isEqualTo(answer.body.length());
  }

  @Test
  void aRequestRefusedBeforeAnyExchangeIsHeardOf() {
    start().send("GET / HTTP/1.1\r\n\r\n").message();
    assertThat(only().status()).hasValue(400);
    assertThat(only().failure()).hasValue("bad_request");
    assertThat(only().route()).isEqualTo("-");
  }

  @Test
  void aClientThatLeavesHasNoStatus() {
    Wire client = start().send(request("GET /"));
    arrival();
    client.reset();
    assertThat(only().status()).isEmpty();
    assertThat(only().failure()).hasValue("cancelled");
  }

  @Test
  void aCutResponseKeepsItsStatusAndIsAFailure() {
    start().send(request("GET /"));
    arrival().send(head("HTTP/1.1 200 OK", "Content-Length: 9") + "half").close();
    assertThat(only().status()).hasValue(200);
    assertThat(only().failure()).hasValue("response_incomplete");
  }

  @Test
  void aTunnelIsHeardOfAtItsEndWithItsBytes() {
    Wire client = start().send(request("GET /", UPGRADE));
    Wire far = arrival().send(head("HTTP/1.1 101 Switching", UPGRADE) + "welcome").halfClose();
    client.readHead();
    client.rest();
    assertThat(heard).isEmpty();
    client.send("bye").halfClose();
    far.rest();
    assertThat(only().status()).hasValue(101);
    assertThat(List.of(only().bytesReceived(), only().bytesSent())).containsExactly(3L, 7L);
    assertThat(only().failure()).isEmpty();
  }

  @Test
  void aListenerThatThrowsHarmsNeitherTheExchangeNorTheNextListener() {
    origin.answering("fine");
    settings
        .accessListener(
            access -> {
              throw new IllegalStateException("expected by the test");
            })
        .accessListener(heard::add);
    assertThat(start().ask("GET /").body).isEqualTo("fine");
    eventually(() -> assertThat(heard).hasSize(2));
  }
}
