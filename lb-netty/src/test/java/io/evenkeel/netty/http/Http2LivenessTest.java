package io.evenkeel.netty.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A silent HTTP/2 upstream is asked for a sign of life before its connection is given up. */
class Http2LivenessTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private Wire client;
  private H2Wire far;

  /** The response timeout ends the long poll, which has then been silent for long enough. */
  @BeforeEach
  void cancelALongPoll() {
    Backend.Builder backend =
        Backend.builder()
            .dialer(Dialer.builder().http2(true).build())
            .responseTimeout(Duration.ofMillis(400));
    HttpProxy proxy =
        rig.own(
            HttpProxy.builder()
                .backend(rig.own(backend.build(rig.pool(origin.upstream()))))
                .build());
    client = rig.connect(rig.serve(proxy.initializer())).send(Wire.request("GET /"));
    far = H2Wire.server(origin.accept());
    answerNext();
    assertThat(client.ask("GET /long-poll").status()).isEqualTo(504);
  }

  private void answerNext() {
    far.headers(far.skipTo(H2Wire.HEADERS).stream(), true, ":status: 204");
    assertThat(client.message().status()).isEqualTo(204);
  }

  @Test
  void aConnectionThatAnswersThePingIsKept() {
    far.send(H2Wire.PING, 1, 0, far.skipTo(H2Wire.PING).payload());
    // These outlast the PING's timeout. A gRPC server would not take further PINGs in a row.
    for (int poll = 0; poll < 3; poll++) {
      assertThat(client.ask("GET /long-poll").status()).isEqualTo(504);
      far.skipTo(H2Wire.HEADERS);
      far.next(H2Wire.RESET);
    }
    client.send(Wire.request("GET /"));
    answerNext();
    assertThat(origin.connections).hasSize(1);
  }

  @Test
  void aConnectionThatDoesNotIsClosed() {
    far.skipTo(H2Wire.PING);
    assertThat(far.skipTo(H2Wire.GOAWAY).number(1)).isZero();
    assertThat(far.wire.hasInput()).isFalse();
  }
}
