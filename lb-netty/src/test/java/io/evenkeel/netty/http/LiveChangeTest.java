package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class LiveChangeTest extends ProxyTest {
  private Wire tunnel(Wire client) {
    client.send(request("GET /", UPGRADE));
    arrival().send(head("HTTP/1.1 101 Go", UPGRADE));
    client.readHead();
    return client;
  }

  private Wire relay(UpstreamPool pool) {
    Wire client =
        rig.connect(
            rig.serve(
                TcpProxy.builder().backend(rig.own(backend.build(pool))).build().initializer()));
    origin.accept().send("!");
    client.read(1);
    return client;
  }

  @Test
  void anExchangeFinishesUnderTheOldSettingsAndItsConnectionGoesOnUnderTheNew() {
    settings.filter(Filters.setResponseHeader("x-era", "old"));
    Wire client = start().send(request("GET /"));
    Wire far = arrival();
    Origin next = rig.origin().answering(request -> ok(request.get("x-forwarded-for")));
    proxy.reconfigure(
        HttpProxy.builder().trustedProxies(List.of("127.0.0.1")).pool(rig.pool(next.upstream())));
    far.send(ok("a"));
    assertThat(client.message().get("x-era")).isEqualTo("old");
    Message later = client.ask("GET /", "X-Forwarded-For: 192.0.2.1");
    assertThat(later.get("x-era")).isNull();
    assertThat(later.body).isEqualTo("192.0.2.1, 127.0.0.1");
  }

  @Test
  void aBackendKeepsItsConnectionsOnlyWithItsDialer() {
    origin.answering("a");
    Backend shared = rig.own(backend.idleTimeout(ofHours(1)).build(rig.pool(origin.upstream())));
    settings.backend(shared);
    Wire client = listen();
    client.ask("GET /");
    shared.reconfigure(backend.responseTimeout(ofMinutes(5)));
    client.ask("GET /");
    assertThat(origin.connections).hasSize(1);
    shared.reconfigure(backend.dialer(Dialer.builder().build()));
    client.ask("GET /");
    assertThat(origin.connections).hasSize(2);
    eventually(() -> assertThat(origin.connections.get(0).socket().isClosed()).isTrue());
  }

  @Test
  void aDrainsDeadlineCutsRelaysTunnelsAndStreams() {
    UpstreamPool pool = rig.pool(origin.upstream());
    List<Wire> open = List.of(tunnel(start(pool)), relay(pool));
    Wire streaming = rig.connect(port).send(request("GET /"));
    arrival().send(head("HTTP/1.1 200 OK", CHUNKED));
    Message head = streaming.readHead();
    get(pool.drain(origin.upstream(), ofMillis(20), rig.group()));
    assertThat(open).allMatch(Wire::endsInReset);
    assertThatThrownBy(() -> streaming.readBody(head)).isInstanceOf(Wire.Cut.class);
    eventually(() -> assertThat(rig.outcomes()).hasSize(3).noneMatch(Outcome::isFault));
  }

  @Test
  void aMemberThatTurnsUnhealthyIsCutOffOnlyIfAskedFor() {
    AtomicBoolean well = new AtomicBoolean(true);
    HealthChecker checker =
        probe ->
            completedFuture(well.get() ? ProbeResult.healthy() : ProbeResult.unhealthy("down"));
    UpstreamPool pool =
        rig.pool(
            it -> it.healthCheck(HealthCheck.builder().interval(ofMillis(5)).build(checker)),
            origin.upstream());
    Wire kept = relay(pool);
    backend.closeOnUnhealthy(true);
    Wire cut = relay(pool);
    well.set(false);
    assertThat(cut.endsInReset()).isTrue();
    kept.send("?");
    assertThat(origin.connections.get(0).read(1)).isEqualTo("?");
  }

  @Test
  void theMaximumAgeEndsRelaysAndTunnels() {
    backend.maxConnectionAge(ofMillis(600));
    UpstreamPool pool = rig.pool(origin.upstream());
    assertThat(List.of(tunnel(start(pool)), relay(pool))).allMatch(Wire::endsInReset);
  }
}
