package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Wire;
import org.junit.jupiter.api.Test;

class ExpectationTest extends ProxyTest {
  @Test
  void aClientIsInvitedOnceThoughTheUpstreamIsSilentOrLate() {
    Wire client = start().send(request("PUT /", "Expect: 100-continue", "Content-Length: 2"));
    Wire far = arrival();
    assertThat(client.readHead().status()).isEqualTo(100);
    client.send("up");
    assertThat(far.read(2)).isEqualTo("up");
    far.send(head("HTTP/1.1 100 Continue") + head("HTTP/1.1 103 Hints") + ok("done"));
    assertThat(client.readHead().status()).isEqualTo(103);
    assertThat(client.message().body).isEqualTo("done");
  }
}
