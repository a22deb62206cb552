package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.H2Wire;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How a body's tiny pieces reach an HTTP/2 upstream that is not known to be Tomcat. */
class Http2CoalescingTest extends Http2ClientFixture {
  private H2Wire client;
  private H2Wire far;

  private void startUpload(String... headers) {
    settings.backend(
        rig.own(Backend.builder().dialer(Dialer.builder().http2(true).build()).build(pool)));
    client = start().request(1, false, "POST /", headers);
    far = H2Wire.server(origin.accept());
    far.next(HEADERS);
  }

  /** Sends the text a byte at a time and then trailers, and returns the frames that arrive. */
  private List<String> drip(String text) {
    text.chars().forEach(c -> client.data(1, false, Character.toString(c)).roundTrip().roundTrip());
    client.headers(1, true, "x-end: 1");
    List<String> frames =
        Stream.generate(far::next)
            .takeWhile(frame -> frame.type() == DATA)
            .map(H2Wire.Frame::payload)
            .toList();
    assertThat(String.join("", frames)).isEqualTo(text);
    return frames;
  }

  @Test
  void tinyPiecesAreJoinedAndPrecedeTheTrailers() {
    startUpload("content-length: 300");

    assertThat(drip("0123456789".repeat(30))).hasSizeLessThan(30);
  }

  @Test
  void aPieceThatNothingFollowsStillArrives() {
    startUpload();

    for (String piece : List.of("a", "b", "c")) {
      client.data(1, false, piece);
      assertThat(far.next(DATA).payload()).isEqualTo(piece);
    }
  }

  @Test
  void aGrpcCallsPiecesNeverWait() {
    startUpload("content-type: application/grpc");

    assertThat(drip("0123456789")).hasSize(10);
  }

  @Test
  void piecesNeverWaitOnceTheResponseHasBegun() {
    startUpload();
    far.headers(3, false, ":status: 200");
    client.next(HEADERS);

    assertThat(drip("0123456789")).hasSize(10);
  }
}
