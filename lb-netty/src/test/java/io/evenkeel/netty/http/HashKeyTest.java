package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Rig;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HashKeyTest {
  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  private final BlockingQueue<Optional<String>> keys = new LinkedBlockingQueue<>();
  private final Balancer noting =
      roster ->
          pick -> {
            keys.add(pick.hashKey());
            return roster.members().get(0);
          };
  private final UpstreamPool pool =
      rig.pool(it -> it.balancer(noting), rig.origin().answering("a").upstream());

  static Stream<Arguments> requests() {
    RequestKey own = exchange -> exchange.method().name();
    return Stream.of(
        arguments(
            RequestKey.clientAddress(),
            request("GET /", "X-Forwarded-For: 192.0.2.1"),
            "127.0.0.1"),
        arguments(RequestKey.header("X-User"), request("GET /", "x-user: ann"), "ann"),
        arguments(RequestKey.header("X-User"), request("GET /", "x-user:"), null),
        arguments(
            RequestKey.cookie("id"),
            request("GET /", "Cookie: xid=1", "Cookie: a=b; id=\"7\"; id=8"),
            "7"),
        arguments(RequestKey.cookie("id"), request("GET /", "Cookie: ID=1"), null),
        arguments(RequestKey.query("u"), request("GET /?uu=1&u=a%20b&u=c"), "a b"),
        arguments(RequestKey.query("u"), request("GET /?u=%"), null),
        arguments(RequestKey.query("u"), request("GET /?x=1;u=other&u=a;b"), "a;b"),
        arguments(RequestKey.query("u"), request("GET /?off=5%&%75=a+b"), "a b"),
        arguments(RequestKey.query("u"), request("GET /?" + "x&".repeat(2000) + "u=a"), "a"),
        arguments(RequestKey.query("u"), request("GET /u=a?x=1#&u=b"), null),
        arguments(own, request("DELETE /"), "DELETE"));
  }

  @ParameterizedTest(name = "{index}: {2}")
  @MethodSource("requests")
  void theStrategyGetsTheRequestsKey(RequestKey source, String request, String key) {
    HttpProxy proxy = HttpProxy.builder().pool(pool).hashKey(source).build();
    assertThat(rig.connect(rig.serve(proxy.initializer())).send(request).message().body)
        .isEqualTo("a");
    assertThat(keys).containsExactly(Optional.ofNullable(key));
  }

  @Test
  void aRoutesKeyOverridesTheProxys() {
    Route route = Route.builder().hashKey(exchange -> "route").to(pool);
    HttpProxy proxy = HttpProxy.builder().route(route).hashKey(exchange -> "proxy").build();
    rig.connect(rig.serve(proxy.initializer())).ask("GET /");
    assertThat(keys).containsExactly(Optional.of("route"));
  }

  @Test
  void aTcpProxyHashesByTheClientsAddress() {
    rig.connect(
            rig.serve(TcpProxy.builder().pool(pool).hashByClientAddress().build().initializer()))
        .ask("GET /");
    assertThat(keys).containsExactly(Optional.of("127.0.0.1"));
  }
}
