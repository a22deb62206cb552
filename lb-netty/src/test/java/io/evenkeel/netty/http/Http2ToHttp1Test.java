package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import org.junit.jupiter.api.Test;

/** How a request from HTTP/2 is framed for an HTTP/1.1 upstream. */
class Http2ToHttp1Test extends Http2ClientFixture {
  private Message arrived() {
    return origin.accept().message();
  }

  private static String framingOf(Message request) {
    return request.get("content-length") + " " + request.get("transfer-encoding");
  }

  @Test
  void anEmptyPostStatesItsLength() {
    start().request(1, true, "POST /");
    assertThat(framingOf(arrived())).isEqualTo("0 null");
  }

  @Test
  void anEmptyLastFrameIsNoBody() {
    H2Wire client = start().request(1, false, "GET /").roundTrip().data(1, true, "");
    assertThat(framingOf(arrived())).isEqualTo("null null");
    client.wire.send(client.requestFrame(3, false, "PUT /") + H2Wire.frame(DATA, 1, 3, ""));
    assertThat(framingOf(arrived())).isEqualTo("0 null");
  }

  @Test
  void aGetKeepsTheBodyThatItHas() {
    start().request(1, false, "GET /").data(1, false, "a").data(1, true, "b");
    assertThat(arrived().body).isEqualTo("ab");
  }

  @Test
  void aShortBodyKeepsItsLengthUnlessTrailersFollow() {
    H2Wire client = start().request(1, false, "POST /", "content-length: 2").data(1, true, "up");
    assertThat(framingOf(arrived())).isEqualTo("2 null");

    client.request(3, false, "DELETE /", "content-length: 2").data(3, false, "up");
    client.headers(3, true, "x-sum: 1");
    Message request = arrived();
    assertThat(request.body + request.trailers).isEqualTo("up[x-sum: 1]");
  }

  @Test
  void aHeadIsSentThoughItsBodyKeepsItWaiting() {
    H2Wire client = start().request(1, false, "POST /");
    Wire far = origin.accept();
    Message request = far.readHead();
    client.data(1, true, "late");
    assertThat(far.readBody(request).body).isEqualTo("late");
  }

  @Test
  void anInvitationReachesAnHttp2ClientToo() {
    H2Wire client = start().request(1, false, "PUT /", "expect: 100-continue", "content-length: 1");
    assertThat(client.next(HEADERS).get(":status")).isEqualTo("100");
  }
}
