package io.evenkeel.netty.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs its subclasses' tests with the library's codec on each transport and several event loops,
 * and behind an application's codec on one loop. A test whose clients must share a loop calls
 * {@link Rig#keepToOneLoop}.
 */
@ParameterizedClass
@MethodSource("setups")
abstract class ProxyTest {
  static final String CHUNKED = "Transfer-Encoding: chunked";
  static final String UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket";

  @RegisterExtension final Rig rig = new Rig();
  final Origin origin = rig.origin();
  final HttpProxy.Builder settings = HttpProxy.builder();
  final Backend.Builder backend = Backend.builder();

  @Parameter(0)
  Transport transport;

  @Parameter(1)
  boolean hosted;

  HttpProxy proxy;
  int port;

  static Stream<Arguments> setups() {
    return Stream.concat(
        Rig.transports().map(transport -> arguments(transport, false)),
        Stream.of(arguments(Transport.best(), true)));
  }

  @BeforeEach
  void chooseTransport() {
    rig.on(transport);
    if (!hosted) {
      rig.onSeveralLoops();
    }
  }

  /** Starts the proxy as set up so far, and connects. */
  Wire start() {
    return start(origin.upstream());
  }

  Wire start(Upstream... upstreams) {
    return start(rig.pool(upstreams));
  }

  Wire start(UpstreamPool pool) {
    settings.backend(rig.own(backend.build(pool)));
    return listen();
  }

  Wire listen() {
    proxy = settings.build();
    port =
        hosted
            ? rig.host(pipeline -> pipeline.addLast(new HttpServerCodec(), proxy.newHandler()))
            : rig.serve(proxy.initializer());
    return rig.connect(port);
  }

  /** The upstream's end of a new connection, once a request's head has come over it. */
  Wire arrival() {
    Wire far = origin.accept();
    far.readHead();
    return far;
  }

  static void assertOwnAnswer(Message answer, int status, String error) {
    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.get("proxy-status")).startsWith("evenkeel; error=" + error);
    assertThat(answer + answer.body).doesNotContain("127.0.0.1");
  }
}
