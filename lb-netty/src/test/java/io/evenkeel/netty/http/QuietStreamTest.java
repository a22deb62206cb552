package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Event streams and gRPC calls that are silent for longer than the response timeout. */
class QuietStreamTest {

  private static final String GRPC = "content-type: application/grpc";

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();

  private Wire start(boolean http2) {
    Backend.Builder backend =
        Backend.builder()
            .dialer(Dialer.builder().http2(http2).build())
            .responseTimeout(ofMillis(600));
    Route route =
        Route.builder()
            .idleTimeout(ofMillis(600))
            .to(rig.own(backend.build(rig.pool(origin.upstream()))));
    return rig.connect(rig.serve(rig.own(HttpProxy.builder().route(route).build()).initializer()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Transfer-Encoding: chunked", "Connection: close"})
  void anEventStreamIsCutWithoutBlame(String framing) {
    Wire client = start(false).send(request("GET /"));
    Wire far = origin.accept();
    far.readHead();
    far.send(head("HTTP/1.1 200 OK", "Content-Type: text/event-stream", framing));
    assertThat(client.readHead().status()).isEqualTo(200);
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void overHttp2OnlyABodyThatWasPromisedIsBlamed(boolean promised) {
    Wire client = start(true).send(request("GET /"));
    H2Wire far = H2Wire.server(origin.accept());
    far.headers(
        far.skipTo(H2Wire.HEADERS).stream(),
        false,
        ":status: 200",
        promised ? "content-length: 9" : "content-type: text/event-stream");
    assertThat(client.readHead().status()).isEqualTo(200);
    rig.expectOutcomes(promised ? Outcome.TIMEOUT : Outcome.CANCELLED);
  }

  /** The proxy asks after each response timeout: first by a PING, and then by empty settings. */
  private static void showLifeTwice(H2Wire far) {
    far.send(H2Wire.PING, 1, 0, far.skipTo(H2Wire.PING).payload());
    far.nextSettings();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aGrpcStreamLivesWhileItsUpstreamDoes(boolean clientHasEnded) {
    H2Wire client = H2Wire.client(start(true)).request(1, clientHasEnded, "POST /a/B", GRPC);
    H2Wire far = H2Wire.server(origin.accept());
    int stream = far.skipTo(H2Wire.HEADERS).stream();
    far.headers(stream, false, ":status: 200", GRPC);
    client.skipTo(H2Wire.HEADERS);
    showLifeTwice(far);
    far.headers(stream, true, "grpc-status: 0");
    assertThat(client.skipTo(H2Wire.HEADERS).get("grpc-status")).isEqualTo("0");
  }

  @Test
  void aGrpcCallWithADeadlineMayBeSilentBeforeItsHead() {
    H2Wire client =
        H2Wire.client(start(true)).request(1, true, "POST /a/B", GRPC, "grpc-timeout: 1H");
    H2Wire far = H2Wire.server(origin.accept());
    int stream = far.skipTo(H2Wire.HEADERS).stream();
    showLifeTwice(far);
    far.headers(stream, true, ":status: 200", GRPC, "grpc-status: 0");
    assertThat(client.skipTo(H2Wire.HEADERS).get("grpc-status")).isEqualTo("0");
  }

  @Test
  void aGrpcStreamEndsWhenItsUpstreamShowsNoLife() {
    H2Wire client =
        H2Wire.client(start(true)).request(1, false, "POST /a/B", GRPC, "grpc-timeout: 1H");
    H2Wire far = H2Wire.server(origin.accept());
    far.headers(far.skipTo(H2Wire.HEADERS).stream(), false, ":status: 200", GRPC);
    client.skipTo(H2Wire.HEADERS);
    assertThat(client.skipTo(H2Wire.HEADERS).get("grpc-status")).isEqualTo("14");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void overHttp1ADeadlineOrElseTheResponseTimeoutEndsAGrpcStream(boolean hasDeadline) {
    H2Wire client =
        H2Wire.client(start(false))
            .request(1, true, "POST /a/B", GRPC, hasDeadline ? "grpc-timeout: 2S" : "x-any: 1");
    Wire far = origin.accept();
    far.readHead();
    far.send(head("HTTP/1.1 200 OK", GRPC, "Transfer-Encoding: chunked"));
    client.skipTo(H2Wire.HEADERS);
    assertThat(client.skipTo(H2Wire.HEADERS).get("grpc-status"))
        .isEqualTo(hasDeadline ? "4" : "14");
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void aGrpcCallWithNeitherDeadlineNorHeadTimesOut() {
    H2Wire client = H2Wire.client(start(true)).request(1, true, "POST /a/B", GRPC);
    H2Wire.server(origin.accept()).skipTo(H2Wire.HEADERS);
    assertThat(client.skipTo(H2Wire.HEADERS).get("grpc-status")).isEqualTo("14");
    rig.expectOutcomes(Outcome.TIMEOUT);
  }
}
