package io.evenkeel.netty.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Wire;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** A head may have 1,000 headers, in either direction and every protocol. */
class HeaderCountTest extends ProxyTest {
  private static String[] headers(int count) {
    return Collections.nCopies(count, "a: b").toArray(String[]::new);
  }

  @Test
  void anHttp1RequestWithMoreGets431() {
    origin.answering("fine");
    Wire client = start();
    // Host is the thousandth.
    assertThat(client.ask("GET /", headers(999)).body).isEqualTo("fine");
    assertThat(client.ask("GET /", headers(999)).body).isEqualTo("fine");
    assertOwnAnswer(client.ask("GET /", headers(1000)), 431, "http_request_error");
    assertThat(origin.requests).hasSize(2);
  }

  @Test
  void anHttp1ResponseWithMoreIs502() {
    origin.answering(
        request -> Wire.ok("", headers(Integer.parseInt(request.target().substring(1)))));
    Wire client = start();
    assertThat(client.ask("GET /999").all("a")).hasSize(999);
    assertOwnAnswer(client.ask("GET /1000"), 502, "http_protocol_error");
  }

  @Test
  void anHttp2RequestWithMoreGets431() {
    assumeFalse(hosted);
    origin.answering("");
    H2Wire client = H2Wire.client(start());
    client.request(1, true, "GET /", headers(1000));
    assertThat(client.next(H2Wire.HEADERS).get(":status")).isEqualTo("200");
    client.request(3, true, "GET /", headers(1001));
    assertThat(client.next(H2Wire.HEADERS).get(":status")).isEqualTo("431");
  }

  @Test
  void anHttp2ResponseWithMoreIs502() {
    backend.dialer(Dialer.builder().http2(true).build());
    Wire client = start().send(Wire.request("GET /"));
    H2Wire far = H2Wire.server(origin.accept());
    String[] head = headers(1002);
    head[0] = ":status: 200";
    far.headers(far.next(H2Wire.HEADERS).stream(), true, head);
    assertOwnAnswer(client.message(), 502, "http_protocol_error");
  }
}
