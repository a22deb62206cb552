package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.H2Wire;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Blanks around a header's value are trimmed, with HTTP/2 on both sides. */
class Http2BlanksTest extends Http2ClientFixture {
  @BeforeEach
  void speakHttp2() {
    settings.backend(
        rig.own(Backend.builder().dialer(Dialer.builder().http2(true).build()).build(pool)));
  }

  @Test
  void inHeadsAndTrailersOfBothDirections() {
    H2Wire client = start();
    client.request(
        1,
        false,
        "POST /",
        "a:  1\t",
        "b:   ",
        "c: \u00e9 ",
        "cookie: x=1 ",
        "cookie: \ty=2",
        "host: app.test ",
        "content-length:  2 ");
    client.data(1, false, "up").headers(1, true, "d: 4 4 ");
    H2Wire far = H2Wire.server(origin.accept());
    assertThat(far.next(HEADERS).fields())
        .contains("a: 1", "b: ", "c: \u00e9", "cookie: x=1; y=2", "content-length: 2");
    assertThat(far.skipTo(HEADERS).fields()).containsExactly("d: 4 4");

    far.headers(3, false, ":status: 103", "link:  </a> ");
    far.headers(3, false, ":status: 200", "e: \t5 ", "content-length: 0 ");
    far.headers(3, true, "grpc-message: no such order: ");

    assertThat(client.next(HEADERS).fields()).contains("link: </a>");
    assertThat(client.next(HEADERS).fields()).contains("e: 5", "content-length: 0");
    assertThat(client.next(HEADERS).fields()).containsExactly("grpc-message: no such order:");
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void inAOneFrameGrpcError() {
    H2Wire client = start().request(1, true, "POST /", "content-type: application/grpc");
    H2Wire far = H2Wire.server(origin.accept());
    far.headers(
        far.next(HEADERS).stream(),
        true,
        ":status: 200",
        "content-type: application/grpc",
        "grpc-status: 5 ",
        "grpc-message:  gone ");

    assertThat(client.next(HEADERS).fields()).contains("grpc-status: 5", "grpc-message: gone");
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aLineBreakIsNoBlank() {
    H2Wire client = start().request(1, true, "GET /", "a: 1\r\n");

    assertThat(client.next(H2Wire.RESET).stream()).isOne();
  }
}
