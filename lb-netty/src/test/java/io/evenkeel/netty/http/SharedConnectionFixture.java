package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.netty.handler.codec.http2.Http2Error;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A bystander and a troublesome client, whose calls share connections to a real HTTP/2 server. The
 * server counts each call in {@link #arrived}, and answers {@code /test/Hold} once it is released.
 */
abstract class SharedConnectionFixture {
  private static final String GRPC = "content-type: application/grpc";

  @RegisterExtension final Rig rig = new Rig();
  final Dialer.Builder dialer = Dialer.builder().connectTimeout(Waits.PATIENCE).http2(true);
  final Backend.Builder backend = Backend.builder();
  final AtomicInteger arrived = new AtomicInteger();
  final CompletableFuture<Void> released = new CompletableFuture<>();
  int port;
  private H2Wire bystander;

  void startProxy(int serverPort) {
    Upstream server = Upstream.of("127.0.0.1", serverPort);
    Backend built = rig.own(backend.dialer(dialer.build()).build(rig.pool(server)));
    port = rig.serve(HttpProxy.builder().backend(built).build().initializer());
    rig.own(() -> released.complete(null));
  }

  H2Wire connect() {
    return H2Wire.client(rig.connect(port));
  }

  /** Its call is a POST, so the proxy cannot hide a lost connection by sending it again. */
  void startBystander() {
    int before = arrived.get();
    bystander = connect().request(1, true, "POST /test/Hold", GRPC, "te: trailers");
    awaitArrivals(before + 1);
  }

  void expectBystanderUnharmed() {
    released.complete(null);
    H2Wire.Frame answer = bystander.next(H2Wire.HEADERS);
    assertThat(answer.get("proxy-status")).isNull();
    assertThat(answer.get(":status")).isEqualTo("200");
    assertThat(rig.outcomes()).noneMatch(Outcome::isFault);
  }

  void awaitArrivals(int count) {
    eventually(() -> assertThat(arrived).hasValue(count));
  }

  /** Opens so many calls on a new connection, and waits until the server has them all. */
  H2Wire openCalls(int count, String path, boolean whole) {
    int before = arrived.get();
    H2Wire client = connect();
    IntStream.range(0, count)
        .forEach(
            index -> client.request(2 * index + 1, whole, "POST " + path, GRPC, "te: trailers"));
    awaitArrivals(before + count);
    return client;
  }

  void cancelCalls(H2Wire client, int count) {
    int before = rig.outcomes().size();
    IntStream.range(0, count).forEach(index -> client.reset(2 * index + 1, Http2Error.CANCEL));
    eventually(() -> assertThat(rig.outcomes()).hasSize(before + count));
  }
}
