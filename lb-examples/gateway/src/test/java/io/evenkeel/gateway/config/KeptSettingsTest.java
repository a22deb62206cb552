package io.evenkeel.gateway.config;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.dns.DnsDiscovery;
import io.evenkeel.netty.health.GrpcProbe;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.http.filter.StickySessions;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Rig;
import io.netty.channel.EventLoopGroup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * {@code --check} repeats most values as they are written, so it cannot show which setting a key
 * reaches, or a default. This compares the builders that a sample fills with the calls that it
 * means.
 */
class KeptSettingsTest {
  @RegisterExtension final Rig rig = new Rig();
  private final EventLoopGroup group = rig.group();
  private final Backend stable = rig.own(Backend.of(rig.pool(Upstream.of("127.0.0.1:8001"))));
  private final Backend canary = rig.own(Backend.of(rig.pool(Upstream.of("127.0.0.1:8002"))));

  private static void assertSame(Object actual, Object expected) {
    assertThat(actual)
        .usingRecursiveComparison()
        .withEqualsForType(
            (one, other) -> sameForEveryStatus(one::test, other::test), IntPredicate.class)
        .withEqualsForType((one, other) -> sameForEveryStatus(one, other), IntFunction.class)
        .ignoringFields("warmConnections") // a function of the file's list, which --check shows
        .ignoringFieldsMatchingRegexes("(.*\\.)?names") // a cache, which each dialer has for itself
        .ignoringFieldsMatchingRegexes(".*\\.nextWarning") // a time, and no setting
        .ignoringFieldsOfTypesMatchingRegexes(
            "java\\.util\\.function\\..*Lambda.*") // closed to reflection
        .isEqualTo(expected);
  }

  private static boolean sameForEveryStatus(IntFunction<?> one, IntFunction<?> other) {
    return IntStream.range(100, 600)
        .allMatch(status -> one.apply(status).equals(other.apply(status)));
  }

  private Object builderOf(ListenerPlan listener) {
    Parts parts =
        new Parts(Map.of("stable", stable, "canary", canary, "app", stable), List.of(), null);
    rig.own(listener.start(parts, List.of(), null).proxy());
    return assertThat(listener).extracting("proxy").actual();
  }

  private static Object discoveryOf(PoolPlan pool) {
    return assertThat(pool.discovery).extracting("dns").actual();
  }

  @Test
  void aPoolsKeysReachTheirSettings() {
    PoolPlan tuned = KeptSamples.read("pools.yaml").pools().get(0);
    Dialer dialer = Dialer.builder().connectTimeout(ofMillis(1500)).build();
    HttpProbe probe =
        HttpProbe.builder()
            .dialer(dialer)
            .path("/health")
            .port(9001)
            .method("POST")
            .host("probe.test")
            .statuses(status -> status / 100 == 2)
            .bodyContains("UP")
            .build(group);
    assertSame(
        tuned.pool(group),
        UpstreamPool.builder("tuned")
            .scheduler(group)
            .balancer(
                Balancer.priorityTiers(
                    Balancer.preferZone(
                        "east", 0.6, Balancer.subset(7, 20, Balancer.consistentHash(1.5)))))
            .slowStart(ofSeconds(11))
            .drainTimeout(ofSeconds(16))
            .maxInFlight(12)
            .queueSize(13)
            .queueTimeout(ofSeconds(14))
            .ejection(
                Ejection.builder()
                    .consecutiveFailures(6)
                    .window(ofSeconds(17))
                    .minVolume(18)
                    .excessFailureRate(0.4)
                    .duration(ofSeconds(19))
                    .maxDuration(ofSeconds(20))
                    .build())
            .healthCheck(
                HealthCheck.builder()
                    .interval(ofSeconds(21))
                    .timeout(ofSeconds(3))
                    .jitter(0.2)
                    .rise(7)
                    .fall(8)
                    .failOpen(true)
                    .build(probe)));
    assertSame(
        tuned.backend(group),
        Backend.builder()
            .eventLoops(group)
            .dialer(dialer)
            .responseTimeout(ofMinutes(2))
            .idleTimeout(ofMillis(250))
            .closeOnUnhealthy(true)
            .maxConnectionAge(ofHours(1))
            .retry(
                RetryPolicy.builder()
                    .attempts(4)
                    .statuses(status -> status == 503)
                    .onTimeout(true)
                    .deadline(ofSeconds(15))
                    .build())
            .retryBudget(0.3)
            .statusOutcomes(unavailableAt(429, 502, 503)));
    assertSame(tuned.strategy.hashKey, RequestKey.header("x-user"));
  }

  private static IntFunction<Outcome> unavailableAt(Integer... statuses) {
    return status ->
        List.of(statuses).contains(status)
            ? Outcome.UNAVAILABLE
            : status >= 500 ? Outcome.ERROR : Outcome.SUCCESS;
  }

  @Test
  void discoveryAndDiallingKeysReachTheirSettings() {
    List<PoolPlan> pools = KeptSamples.read("pools.yaml").pools();
    assertSame(
        discoveryOf(pools.get(1)),
        DnsDiscovery.srv("_grpc._tcp.orders.test")
            .ipv4Only()
            .nameServers(List.of("127.0.0.1:5353"))
            .searchDomains(List.of("prod.test"))
            .ndots(2)
            .hostsFile(Path.of("/etc/other-hosts"))
            .ttlBounds(ofSeconds(22), ofSeconds(23))
            .timeout(ofSeconds(4)));
    assertSame(
        pools.get(1).pool(group),
        UpstreamPool.builder("services")
            .scheduler(group)
            .balancer(Balancer.priorityTiers(Balancer.peakEwma()))
            .ejection(Ejection.off())
            .healthCheck(HealthCheck.of(GrpcProbe.builder().service("shop.Orders").build(group))));
    assertSame(pools.get(2).dialing.dialer, Dialer.builder().proxyProtocol(1).build());
    assertSame(pools.get(3).dialing.dialer, Dialer.builder().proxyProtocol(2).build());
    assertSame(discoveryOf(pools.get(3)), DnsDiscovery.addresses("web.test:8080").ipv6Only());
  }

  @Test
  void aListenersKeysReachTheirSettings() {
    List<ListenerPlan> listeners = KeptSamples.read("listeners.yaml").listeners();
    HttpProxy.Builder http =
        HttpProxy.builder()
            .backend(stable)
            .requestHeadTimeout(ofSeconds(11))
            .idleTimeout(ofSeconds(12))
            .tunnelTimeout(ofSeconds(13))
            .trustedProxies(List.of("127.0.1.0/24"))
            .answerHalfClosed(true)
            .ingress(
                Ingress.builder()
                    .proxyProtocolFrom(List.of("127.0.0.2"))
                    .allow(List.of("127.0.0.0/8"))
                    .deny(List.of("127.0.0.9"))
                    .maxConnections(14)
                    .build())
            .filter(Filters.requestId("x-request-id"))
            .filter(Filters.maxBodySize(10 << 20))
            .filter(Filters.limit(Limiter.rate(15, ofSeconds(16), 17), RequestKey.clientAddress()))
            .filter(Filters.limit(Limiter.concurrent(18), RequestKey.query("user")))
            .filter(Filters.stripPrefix("/shop"))
            .filter(Filters.rewritePrefix("/api", "/v2"))
            .filter(Filters.rewriteHost("api.internal"))
            .filter(Filters.removeRequestHeader("cookie"))
            .filter(Filters.setRequestHeader("x-tier", "edge"))
            .filter(Filters.addRequestHeader("via", "1.1 edge"))
            .filter(Filters.removeResponseHeader("server"))
            .filter(
                StickySessions.builder("sixteen-characters")
                    .cookie("seat")
                    .path("/shop")
                    .maxAge(ofHours(8))
                    .build())
            .route(
                Route.builder()
                    .name("api-v1")
                    .host("*.api.test")
                    .pathPrefix("/v1")
                    .method("GET")
                    .header("x-canary", "1")
                    .responseTimeout(ofSeconds(19))
                    .idleTimeout(ofSeconds(20))
                    .retry(
                        RetryPolicy.builder()
                            .attempts(2)
                            .statuses(status -> status == 502)
                            .onTimeout(true)
                            .deadline(ofSeconds(21))
                            .build())
                    .to(canary))
            .route(
                Route.builder()
                    .pathPrefix("/old")
                    .filter(Filters.redirect(308, "https://{host}{target}"))
                    .build())
            .route(
                Route.builder()
                    .pathPrefix("/ping")
                    .filter(Filters.respond(202, "text/html", "pong"))
                    .build());
    assertSame(builderOf(listeners.get(0)), http);
    assertSame(
        builderOf(listeners.get(1)),
        TcpProxy.builder().tunnelTimeout(ofSeconds(22)).route("*.db.test", canary));
  }

  @Test
  void theOverloadKeysReachTheirSettings() {
    GatewayPlan plan = KeptSamples.read("overload.yaml");
    assertSame(
        plan.pools().get(0).pool(group),
        UpstreamPool.builder("app")
            .scheduler(group)
            .balancer(Balancer.adaptive())
            .hedging(Hedging.builder().budget(0.05).build())
            .adaptiveLimit(true));
    Hedging own = Hedging.builder().budget(0.1).after(ofMillis(200)).build();
    assertSame(
        builderOf(plan.listeners().get(0)),
        HttpProxy.builder()
            .backend(stable)
            .route(
                Route.builder()
                    .pathPrefix("/search")
                    .idempotent(true)
                    .priority(-2)
                    .hedging(own)
                    .to(stable))
            .route(Route.builder().pathPrefix("/poll").hedging(Hedging.off()).to(stable)));
  }

  @Test
  void whatAFileLeavesOutKeepsItsDefault() {
    GatewayPlan plan = KeptSamples.read("defaults.yaml");
    PoolPlan app = plan.pools().get(0);
    HttpProbe probe =
        HttpProbe.builder()
            .path("/health")
            .method("GET")
            .statuses(status -> status >= 200 && status < 400)
            .build(group);
    assertSame(
        app.pool(group),
        UpstreamPool.builder("app")
            .scheduler(group)
            .balancer(Balancer.leastConnections())
            .slowStart(Duration.ZERO)
            .maxInFlight(Integer.MAX_VALUE)
            .queueSize(1000)
            .queueTimeout(ofSeconds(5))
            .ejection(
                Ejection.builder()
                    .consecutiveFailures(5)
                    .window(ofSeconds(30))
                    .minVolume(20)
                    .excessFailureRate(0.25)
                    .duration(ofSeconds(30))
                    .maxDuration(ofSeconds(300))
                    .build())
            .healthCheck(
                HealthCheck.builder()
                    .interval(ofSeconds(5))
                    .timeout(ofSeconds(2))
                    .jitter(0.1)
                    .rise(2)
                    .fall(3)
                    .failOpen(false)
                    .build(probe)));
    assertSame(
        app.backend(group),
        Backend.builder()
            .eventLoops(group)
            .dialer(Dialer.builder().connectTimeout(ofSeconds(2)).http2(false).build())
            .responseTimeout(ofSeconds(60))
            .idleTimeout(ofSeconds(4))
            .closeOnUnhealthy(false)
            .retry(RetryPolicy.builder().attempts(3).onTimeout(false).build())
            .retryBudget(0.2)
            .statusOutcomes(unavailableAt(502, 503, 504)));
    assertSame(
        discoveryOf(app),
        DnsDiscovery.addresses("app.test:8001")
            .ttlBounds(ofSeconds(1), ofMinutes(5))
            .timeout(ofSeconds(2)));
    assertSame(
        builderOf(plan.listeners().get(0)),
        HttpProxy.builder()
            .backend(stable)
            .requestHeadTimeout(ofSeconds(10))
            .idleTimeout(ofSeconds(75))
            .tunnelTimeout(ofHours(1))
            .answerHalfClosed(false));
    assertSame(
        builderOf(plan.listeners().get(1)),
        TcpProxy.builder().backend(stable).tunnelTimeout(ofHours(1)));
  }
}
