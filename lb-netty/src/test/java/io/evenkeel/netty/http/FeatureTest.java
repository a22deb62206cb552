package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http.HttpServerCodec;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs its subclasses' tests in each way that a request can reach the proxy. The tests always speak
 * HTTP/1.1. For HTTP/2, plain proxies on both sides translate.
 */
@ParameterizedClass
@EnumSource(FeatureTest.Way.class)
abstract class FeatureTest {
  enum Way {
    HTTP_1,
    HTTP_2,
    BEHIND_CODEC,
    THROUGH_HANDLERS
  }

  static final String CHUNKED = "Transfer-Encoding: chunked";

  @RegisterExtension final Rig rig = new Rig();
  final Origin origin = rig.origin();
  final List<Access> log = new CopyOnWriteArrayList<>();
  final HttpProxy.Builder settings = HttpProxy.builder().accessListener(log::add);
  final Backend.Builder backend = Backend.builder();

  @Parameter Way way;

  HttpProxy proxy;
  int port;

  Backend backendOf(Origin... origins) {
    return backendOf(Stream.of(origins).map(this::reach).toArray(Upstream[]::new));
  }

  Backend backendOf(Upstream... upstreams) {
    return rig.own(
        backend
            .dialer(Dialer.builder().http2(way == Way.HTTP_2).build())
            .build(rig.pool(upstreams)));
  }

  private Upstream reach(Origin far) {
    return way == Way.HTTP_2 ? translator(far.upstream(), false) : far.upstream();
  }

  private Upstream translator(Upstream next, boolean toHttp2) {
    Backend plain =
        Backend.builder()
            .dialer(Dialer.builder().http2(toHttp2).build())
            .build(rig.own(UpstreamPool.builder("translator").upstreams(List.of(next)).build()));
    HttpProxy translator =
        HttpProxy.builder().backend(rig.own(plain)).trustedProxies(List.of("127.0.0.1")).build();
    return Upstream.of("127.0.0.1", rig.serve(rig.own(translator).initializer()));
  }

  /** Starts the proxy with these filters before the origin, and connects. */
  Wire start(Filter... filters) {
    Stream.of(filters).forEach(settings::filter);
    settings.backend(backendOf(origin));
    return listen();
  }

  Wire listen() {
    if (way == Way.THROUGH_HANDLERS) {
      settings.requestHandlers(pipeline -> {});
    }
    proxy = rig.own(settings.build());
    port =
        way == Way.BEHIND_CODEC
            ? rig.host(pipeline -> pipeline.addLast(new HttpServerCodec(), proxy.newHandler()))
            : rig.serve(proxy.initializer());
    if (way == Way.HTTP_2) {
      port =
          ((InetSocketAddress) translator(Upstream.of("127.0.0.1", port), true).address())
              .getPort();
    }
    return rig.connect(port);
  }

  static String post(String target, String body, String... headers) {
    return withBody("POST " + target, body, headers);
  }

  static String withBody(String line, String body, String... headers) {
    Stream<String> all =
        Stream.concat(Stream.of("Content-Length: " + body.length()), Stream.of(headers));
    return request(line, all.toArray(String[]::new)) + body;
  }

  Message forwarded() {
    return origin.requests.get(origin.requests.size() - 1);
  }

  void assertLogged(String failure) {
    eventually(
        () -> assertThat(log).anyMatch(access -> access.failure().equals(Optional.of(failure))));
  }
}
