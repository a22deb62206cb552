package io.evenkeel.netty.connection;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.dns.NameResolver;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.internal.dial.AddressCache;
import io.evenkeel.netty.internal.dial.Handshakes;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.metrics.BackendMetrics;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackendTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final AtomicLong now = new AtomicLong();
  private final AtomicReference<String> address = new AtomicReference<>("127.0.0.1");

  /** Every name resolves to {@link #address}, and is renewed by the time in {@link #now}. */
  private Dialer followingTheAddress(boolean http2) {
    NameResolver resolver = host -> completedFuture(List.of(IpLiterals.parse(address.get())));
    return new DefaultDialer(
        Waits.PATIENCE,
        new Handshakes(0, null, http2 ? 100 : 0),
        new Handshakes(0, null, 0),
        new AddressCache(resolver, now::get),
        SocketDialer::newTcpSocket);
  }

  private Wire http(Backend backend) {
    return rig.connect(
        rig.serve(HttpProxy.builder().backend(rig.own(backend)).build().initializer()));
  }

  private Backend warm(int count, UpstreamPool pool) {
    return rig.own(Backend.builder().warmConnections(count).eventLoops(rig.group()).build(pool));
  }

  private Wire answerOne(Wire client) {
    client.send(request("GET /"));
    Wire far = origin.accept();
    far.message();
    far.send(ok("a"));
    assertThat(client.message().body).isEqualTo("a");
    return far;
  }

  @Test
  void anIdleConnectionExpires() {
    Wire client =
        http(Backend.builder().idleTimeout(ofMillis(50)).build(rig.pool(origin.upstream())));
    assertThat(answerOne(client).rest()).isEmpty();
    assertThat(answerOne(client).rest()).isEmpty();
  }

  @Test
  void idleConnectionsEndWithTheirMemberOrTheirBackend() {
    UpstreamPool pool = rig.pool(origin.upstream());
    Backend backend = Backend.builder().idleTimeout(ofHours(1)).build(pool);
    Wire client = http(backend);
    Wire first = answerOne(client);
    pool.update(List.of());
    assertThat(first.rest()).isEmpty();

    pool.update(List.of(origin.upstream()));
    Wire second = answerOne(client);
    backend.close();
    assertThat(second.rest()).isEmpty();
  }

  @Test
  void aConnectionInUseWhenItsMemberLeavesFinishesAndIsNotKept() {
    UpstreamPool pool = rig.pool(origin.upstream());
    Wire client =
        http(Backend.builder().idleTimeout(ofHours(1)).build(pool)).send(request("GET /"));
    Wire far = origin.accept();
    far.message();
    CompletionStage<Void> drained = pool.drain(origin.upstream());
    far.send(ok("last"));
    assertThat(client.message().body).isEqualTo("last");
    assertThat(far.rest()).isEmpty();
    get(drained);
  }

  @Test
  void warmConnectionsAreSharedOutReplacedAndClosedWithTheirMember() {
    rig.group(2);
    UpstreamPool pool = rig.pool(origin.upstream());
    warm(3, pool);
    origin.accept().close();
    List<Wire> open = List.of(origin.accept(), origin.accept(), origin.accept());
    pool.update(List.of());
    open.forEach(Wire::endsInReset); // either end will do: a dial that is still under way is reset
    assertThat(origin.connections).hasSize(4);
    rig.expectOutcomes();
  }

  @Test
  void anUpstreamThatHangsUpIsDialledEverMoreSlowly() {
    List<Long> dialledAt = new CopyOnWriteArrayList<>();
    origin.serving(
        wire -> {
          dialledAt.add(System.nanoTime());
          wire.close();
        });
    warm(1, rig.pool(origin.upstream()));
    eventually(() -> assertThat(dialledAt).hasSizeGreaterThan(3));
    assertThat(dialledAt.get(3) - dialledAt.get(2)).isGreaterThan(MILLISECONDS.toNanos(400));
  }

  @Test
  void aRequestTakesAWarmConnection() {
    Backend backend = warm(1, rig.pool(origin.upstream()));
    Wire warm = origin.accept();
    Wire client = http(backend);
    client.send(request("GET /warm"));
    assertThat(warm.message().target()).isEqualTo("/warm");
  }

  @Test
  void eachAddressOfANameIsTriedAndOneBadNameStopsNoOther() {
    origin.answering("a");
    List<InetAddress> both = List.of(IpLiterals.parse("127.0.0.2"), IpLiterals.parse("127.0.0.1"));
    NameResolver resolver = host -> completedFuture(host.equals("app.test") ? both : List.of());
    UpstreamPool pool =
        rig.pool(Upstream.of("gone.test", 80), Upstream.of("app.test", origin.port()));
    Wire client =
        http(Backend.builder().dialer(Dialer.builder().resolver(resolver).build()).build(pool));
    assertThat(client.ask("GET /").body).isEqualTo("a");
    rig.expectOutcomes(Outcome.FAILURE, Outcome.SUCCESS);
  }

  @Test
  void aLookupThatHangsTimesOut() {
    Dialer stuck =
        Dialer.builder()
            .connectTimeout(ofMillis(50))
            .resolver(host -> new CompletableFuture<>())
            .build();
    Wire client =
        http(Backend.builder().dialer(stuck).build(rig.pool(Upstream.of("app.test", 80))));
    assertThat(client.ask("GET /").status()).isEqualTo(504);
  }

  @Test
  void theSystemResolverFindsLocalhost() {
    Wire client =
        http(Backend.of(rig.pool(Upstream.of("localhost", origin.answering("a").port()))));
    assertThat(client.ask("GET /").body).isEqualTo("a");
  }

  @Test
  void anIpv6UpstreamIsReachedAndBracketed() {
    Origin six;
    try {
      six = rig.own(Origin.on("::1", 0)).answering("six");
    } catch (UncheckedIOException noIpv6) {
      six = Assumptions.abort("this machine has no IPv6 loopback");
    }
    Wire client = http(Backend.of(rig.pool(six.upstream())));
    assertThat(client.send(head("GET / HTTP/1.0")).message().body).isEqualTo("six");
    assertThat(six.requests.get(0).get("host")).isEqualTo("[::1]:" + six.port());
  }

  @Test
  void aConnectionMadeForOneNameServesNoOther() {
    origin.answering(request -> ok(request.get("host")));
    UpstreamPool pool = rig.pool(origin.upstream().withLabel(Upstream.HOST_NAME, "old.test"));
    Wire client = http(Backend.builder().idleTimeout(ofHours(1)).build(pool));
    String hostless = head("GET / HTTP/1.0", "Connection: keep-alive");
    assertThat(client.send(hostless).message().body).startsWith("old.test:");
    pool.update(List.of(origin.upstream().withLabel(Upstream.HOST_NAME, "new.test")));
    assertThat(client.send(hostless).message().body).startsWith("new.test:");
    assertThat(origin.connections).hasSize(2);
  }

  @Test
  void aWarmConnectionThatHoldsStrayBytesServesNoRequest() {
    Backend backend = warm(1, rig.pool(origin.upstream()));
    MeterRegistry registry = new SimpleMeterRegistry();
    BackendMetrics.of(backend).bindTo(registry);
    Wire spoilt = origin.accept();
    origin.answering("fresh");
    eventually(
        () ->
            assertThat(registry.get("evenkeel.upstream.connections.open").gauge().value()).isOne());
    spoilt.send(ok("stray"));
    eventually(
        () ->
            assertThat(registry.get("evenkeel.pool.received").functionCounter().count())
                .isPositive());
    assertThat(http(backend).ask("POST /").body).isEqualTo("fresh");
    assertThat(spoilt.rest()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void connectionsToAnAddressThatANameHasLeftAreRetired(boolean http2) {
    Dialer dialer = followingTheAddress(http2);
    Origin moved = rig.own(Origin.on("127.0.0.2", origin.port()));
    Wire client =
        http(
            Backend.builder()
                .dialer(dialer)
                .idleTimeout(ofHours(1))
                .build(rig.pool(Upstream.of("app.test", origin.port()))));
    Wire old = answerEmptily(client, origin, http2);

    address.set("127.0.0.2");
    now.addAndGet(ofHours(1).toNanos());
    answerEmptily(client, moved, http2);
    old.endsInReset(); // either end will do
    assertThat(origin.connections).hasSize(1);
  }

  @Test
  void aWarmHttp2ConnectionToAnAddressThatANameHasLeftServesNoRequest() {
    Dialer dialer = followingTheAddress(true);
    rig.own(Origin.on("127.0.0.2", origin.port()))
        .serving(
            wire -> {
              H2Wire http2Peer = H2Wire.server(wire);
              http2Peer.headers(http2Peer.next(H2Wire.HEADERS).stream(), true, ":status: 204");
            });
    Wire client =
        http(
            Backend.builder()
                .dialer(dialer)
                .warmConnections(1)
                .eventLoops(rig.group())
                .build(rig.pool(Upstream.of("app.test", origin.port()))));
    H2Wire old = H2Wire.server(origin.accept()).roundTrip().roundTrip();
    address.set("127.0.0.2");
    now.addAndGet(ofHours(1).toNanos());
    client.send(request("GET /"));
    old.next(H2Wire.GOAWAY);
    assertThat(client.message().status()).isEqualTo(204);
  }

  @Test
  void aConnectionKeepsTheNameThatItWasDialledFor() {
    origin.answering(request -> ok(request.get("host")));
    Upstream upstream = Upstream.of("app.test", origin.port());
    UpstreamPool pool = rig.pool(named(upstream, "old.test"));
    NameResolver renamingMeanwhile =
        host -> {
          pool.update(List.of(named(upstream, "new.test")));
          return completedFuture(List.of(IpLiterals.parse("127.0.0.1")));
        };
    Wire client =
        http(
            Backend.builder()
                .dialer(Dialer.builder().resolver(renamingMeanwhile).build())
                .idleTimeout(ofHours(1))
                .build(pool));
    String hostless = head("GET / HTTP/1.0", "Connection: keep-alive");
    assertThat(client.send(hostless).message().body).startsWith("old.test:");
    assertThat(client.send(hostless).message().body).startsWith("new.test:");
    assertThat(origin.connections).hasSize(2);
  }

  @Test
  void aWarmCountThatFailsForOneUpstreamHarmsNoOther() {
    Upstream unknown = rig.refusing();
    Map<Upstream, Integer> counts = Map.of(origin.upstream(), 1);
    rig.own(
        Backend.builder()
            .warmConnections(counts::get)
            .eventLoops(rig.group())
            .build(rig.pool(unknown, origin.upstream())));
    eventually(() -> assertThat(origin.connections).hasSize(1));
  }

  @Test
  void aRefusalIsStillOneThroughAnApplicationsWrapperOfThePool() {
    UpstreamPool empty = rig.pool();
    UpstreamPool wrapped =
        (UpstreamPool)
            Proxy.newProxyInstance(
                UpstreamPool.class.getClassLoader(),
                new Class<?>[] {UpstreamPool.class},
                (self, method, arguments) -> {
                  Object result = method.invoke(empty, arguments);
                  return result instanceof CompletableFuture<?> wait
                      ? wait.thenApply(lease -> lease)
                      : result;
                });
    Message direct = http(Backend.of(empty)).ask("GET /");
    Message indirect = http(Backend.of(wrapped)).ask("GET /");
    assertThat(indirect.status()).isEqualTo(503);
    assertThat(indirect.get("proxy-status")).isEqualTo(direct.get("proxy-status"));
  }

  @Test
  void aProxyLetsGoOfAPoolThatItNoLongerUses() {
    HttpProxy proxy = rig.own(HttpProxy.builder().pool(rig.pool()).build());
    WeakReference<UpstreamPool> replaced = useNewPool(proxy);
    useNewPool(proxy);
    eventually(
        () -> {
          System.gc();
          assertThat(replaced.get()).isNull();
        });
  }

  private WeakReference<UpstreamPool> useNewPool(HttpProxy proxy) {
    UpstreamPool pool =
        UpstreamPool.builder("passing").upstreams(List.of(origin.upstream())).build();
    proxy.reconfigure(HttpProxy.builder().pool(pool));
    return new WeakReference<>(pool);
  }

  private static Upstream named(Upstream upstream, String name) {
    return name == null ? upstream : upstream.withLabel(Upstream.HOST_NAME, name);
  }

  @ParameterizedTest
  @CsvSource({
    "false,old.test,new.test",
    "false,,new.test",
    "false,old.test,",
    "true,old.test,new.test",
    "true,,new.test",
    "true,old.test,"
  })
  void aNewNameGetsANewConnectionInEitherVersion(boolean http2, String before, String after) {
    UpstreamPool pool = rig.pool(named(origin.upstream(), before));
    Wire client =
        http(
            Backend.builder()
                .dialer(Dialer.builder().http2(http2).build())
                .idleTimeout(ofHours(1))
                .build(pool));
    answerEmptily(client, origin, http2);
    pool.update(List.of(named(origin.upstream(), after)));
    answerEmptily(client, origin, http2);
    assertThat(origin.connections).hasSize(2);
  }

  /** Answers one request on a new connection, and returns that. */
  private static Wire answerEmptily(Wire client, Origin origin, boolean http2) {
    client.send(request("GET /"));
    Wire far = origin.accept();
    if (http2) {
      H2Wire http2Peer = H2Wire.server(far);
      http2Peer.headers(http2Peer.next(H2Wire.HEADERS).stream(), true, ":status: 200");
    } else {
      far.message();
      far.send(ok(""));
    }
    assertThat(client.message().status()).isEqualTo(200);
    return far;
  }
}
