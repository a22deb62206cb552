package io.evenkeel.netty.metrics;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final ProxyMetrics metrics = ProxyMetrics.named("front");

  private double count(String name, String... tags) {
    return registry.get("evenkeel." + name).tags(tags).functionCounter().count();
  }

  private double open() {
    return registry.get("evenkeel.upstream.connections.open").gauge().value();
  }

  private HttpProxy.Builder routes(Backend backend, String... names) {
    HttpProxy.Builder builder = HttpProxy.builder().accessListener(metrics.listener());
    for (String name : names) {
      builder.route(Route.builder().name(name).pathPrefix("/" + name).to(backend));
    }
    return builder;
  }

  @Test
  void aRouteThatStaysKeepsItsCountsAndOneThatGoesTakesItsMeters() {
    Backend backend = rig.own(Backend.of(rig.pool(origin.answering("hi").upstream())));
    HttpProxy proxy = routes(backend, "a", "b").build();
    metrics.bindTo(registry);
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    List.of("/a", "/b", "/nowhere").forEach(path -> client.ask("GET " + path));
    proxy.reconfigure(routes(backend, "a"));
    client.ask("GET /a");
    eventually(
        () ->
            assertThat(count("http.requests", "listener", "front", "route", "a", "status", "2xx"))
                .isEqualTo(2));
    eventually(
        () ->
            assertThat(registry.get("evenkeel.http.latency").tag("route", "a").timer().count())
                .isEqualTo(2));
    assertThat(count("http.requests", "route", "-", "status", "4xx")).isOne();
    assertThat(count("http.failures", "route", "-")).isOne();
    assertThat(registry.getMeters()).noneMatch(meter -> "b".equals(meter.getId().getTag("route")));
    metrics.close();
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void aRelayShowsItsRetryAndItsBytesWhileItIsOpen() {
    Upstream dead = rig.refusing();
    Backend backend = rig.own(Backend.of(rig.pool(dead, origin.upstream())));
    BackendMetrics.of(backend).bindTo(registry);
    metrics.bindTo(registry);
    Wire client =
        rig.connect(
                rig.serve(
                    TcpProxy.builder()
                        .backend(backend)
                        .accessListener(metrics.listener())
                        .build()
                        .initializer()))
            .send("ping");
    Wire far = origin.accept().send("pong!");
    far.read(4);
    client.read(5);
    assertThat(count("upstream.retries", "upstream", dead.authority())).isOne();
    eventually(
        () ->
            assertThat(count("upstream.sent", "upstream", origin.upstream().authority()))
                .isEqualTo(4));
    assertThat(count("pool.received")).isEqualTo(5);
    client.close();
    far.close();
    eventually(() -> assertThat(count("tcp.connections", "route", "test")).isOne());
    eventually(
        () ->
            assertThat(
                    List.of(
                        count("tcp.received", "route", "test"),
                        count("tcp.sent", "route", "test"),
                        count("tcp.failures", "route", "test")))
                .containsExactly(4.0, 5.0, 0.0));
  }

  @Test
  void connectionsMadeBeforeTheBindingAreCounted() {
    Backend backend =
        rig.own(
            Backend.builder()
                .warmConnections(2)
                .eventLoops(rig.group())
                .build(rig.pool(origin.upstream())));
    origin.accept();
    origin.accept();
    BackendMetrics.of(backend).bindTo(registry);
    eventually(() -> assertThat(open()).isEqualTo(2));
    backend.close();
    eventually(() -> assertThat(open()).isZero());
  }

  @Test
  void noTagComesFromTraffic() {
    Backend backend =
        rig.own(
            Backend.of(
                rig.pool(
                    origin
                        .answering(request -> Wire.head("HTTP/1.1 299 secret", "Content-Length: 0"))
                        .upstream())));
    BackendMetrics.of(backend).bindTo(registry);
    metrics.bindTo(registry);
    Wire client = rig.connect(rig.serve(routes(backend, "a").build().initializer()));
    List.of("GET /a", "GET /nowhere").forEach(client::ask);
    eventually(() -> assertThat(count("http.failures", "route", "-")).isOne());
    List<Meter> before = registry.getMeters();

    client.ask("SECRET /a/secret?secret");
    client.send(Wire.head("GET /secret HTTP/1.1", "Host: secret.test")).message();
    eventually(() -> assertThat(count("http.failures", "route", "-")).isEqualTo(2));
    assertThat(count("http.requests", "route", "a", "status", "2xx")).isEqualTo(2);
    assertThat(registry.getMeters())
        .hasSameElementsAs(before)
        .noneMatch(meter -> meter.getId().toString().contains("secret"));
  }

  @Test
  void anUpstreamsTrafficMetersLeaveWithItAndWorkWhenItReturns() {
    UpstreamPool pool = rig.pool(origin.answering("hi").upstream());
    Backend backend = rig.own(Backend.of(pool));
    BackendMetrics.of(backend).bindTo(registry);
    Wire client = rig.connect(rig.serve(routes(backend, "a").build().initializer()));
    client.ask("GET /a");

    pool.update(List.of());
    eventually(
        () ->
            assertThat(registry.getMeters())
                .noneMatch(meter -> meter.getId().getTag("upstream") != null));

    pool.update(List.of(origin.upstream()));
    double before = count("upstream.received", "upstream", origin.upstream().authority());
    client.ask("GET /a");
    assertThat(count("upstream.received", "upstream", origin.upstream().authority()))
        .isEqualTo(before + Wire.ok("hi").length());
  }

  @Test
  void anUpstreamThatLeavesAndReturnsAtOnceHasAllItsBytesCounted() {
    UpstreamPool pool = rig.pool(origin.answering("hi").upstream());
    Backend backend = rig.own(Backend.builder().idleTimeout(Duration.ofHours(1)).build(pool));
    BackendMetrics.of(backend).bindTo(registry);
    // In a filter, so that the loop hears of neither change before it places the request.
    HttpProxy proxy =
        routes(backend, "a")
            .filter(
                exchange -> {
                  pool.update(List.of());
                  pool.update(List.of(origin.upstream()));
                })
            .build();
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    for (int round = 0; round < 2; round++) {
      client.ask("GET /a");
      assertThat(count("upstream.received", "upstream", origin.upstream().authority()))
          .isEqualTo(Wire.ok("hi").length());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyBinderReplacesAnOlderOneOfItsName(boolean oldIsClosedFirst) {
    Upstream upstream = origin.answering("hi").upstream();
    Backend oldBackend = rig.own(Backend.of(rig.pool(upstream)));
    BackendMetrics oldTraffic = BackendMetrics.of(oldBackend);
    ProxyMetrics oldRoutes = ProxyMetrics.named("front");
    MemoryMetrics oldMemory = MemoryMetrics.of(MemoryBudget.of(16 << 20));
    HttpProxy.builder()
        .accessListener(oldRoutes.listener())
        .route(Route.builder().name("a").to(oldBackend))
        .build();
    List.<MeterBinder>of(oldTraffic, oldRoutes, oldMemory).forEach(it -> it.bindTo(registry));
    int meters = registry.getMeters().size();
    List<Runnable> closeOld = List.of(oldTraffic::close, oldRoutes::close, oldMemory::close);

    if (oldIsClosedFirst) {
      closeOld.forEach(Runnable::run);
    }
    Backend backend = rig.own(Backend.of(rig.pool(upstream)));
    BackendMetrics.of(backend).bindTo(registry);
    MemoryMetrics.of(MemoryBudget.of(32 << 20)).bindTo(registry);
    metrics.bindTo(registry);
    Wire client = rig.connect(rig.serve(routes(backend, "a").build().initializer()));
    closeOld.forEach(Runnable::run);
    client.ask("GET /a");

    assertThat(registry.getMeters()).hasSize(meters);
    eventually(() -> assertThat(count("http.requests", "route", "a", "status", "2xx")).isOne());
    assertThat(registry.get("evenkeel.http.latency").tag("route", "a").timer().count()).isOne();
    assertThat(count("pool.connections.opened")).isOne();
    assertThat(count("upstream.connections.opened")).isOne();
    assertThat(count("upstream.requests", "outcome", "success")).isOne();
    assertThat(registry.get("evenkeel.memory.limit.bytes").gauge().value()).isEqualTo(32 << 20);
  }
}
