package io.evenkeel.netty;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.ServerTls;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What both proxies keep, and refuse to lose, when they are reconfigured. */
class ReconfigureTest {
  private static final List<String> LOOPBACK = List.of("127.0.0.0/8");

  @RegisterExtension final Rig rig = new Rig();
  private final UpstreamPool pool = answering("old");

  private UpstreamPool answering(String body) {
    return rig.pool(rig.origin().answering(body).upstream());
  }

  @Test
  void toBuilderHoldsEverySetting(@TempDir Path folder) throws Exception {
    Pki.Issued issued = new Pki(folder).issue("a.test");
    ServerTls tls = ServerTls.builder().certificate(issued.certificate(), issued.key()).build();
    Backend backend = rig.own(Backend.of(pool));
    HttpProxy.Builder http =
        HttpProxy.builder()
            .route(Route.builder().to(pool))
            .filter(Filters.maxBodySize(1))
            .accessListener(access -> {})
            .ingress(Ingress.builder().build())
            .memoryBudget(MemoryBudget.of(64 << 20))
            .filterTimeout(ofSeconds(1))
            .backend(backend)
            .hashKey(RequestKey.clientAddress())
            .trustedProxies(LOOPBACK)
            .requestHeadTimeout(ofSeconds(2))
            .idleTimeout(ofSeconds(3))
            .tunnelTimeout(ofSeconds(4))
            .errors(error -> {})
            .connectionHandlers(pipeline -> {})
            .requestHandlers(pipeline -> {})
            .streamsPerConnection(7)
            .answerHalfClosed(true);
    assertCopied(HttpProxy.builder(), http, rig.own(http.build()).toBuilder());
    TcpProxy.Builder tcp =
        TcpProxy.builder()
            .route("a.test", backend)
            .accessListener(access -> {})
            .ingress(Ingress.builder().tls(tls).build())
            .alpn(List.of("mqtt"))
            .memoryBudget(MemoryBudget.of(64 << 20))
            .pool(rig.own(UpstreamPool.builder("replaced").build()))
            .backend(backend)
            .hashByClientAddress()
            .tunnelTimeout(ofSeconds(4));
    assertCopied(TcpProxy.builder(), tcp, rig.own(tcp.build()).toBuilder());
  }

  /** Fails for a setting that the test leaves at its default, so that no new one goes unchecked. */
  private static void assertCopied(Object defaults, Object original, Object copy)
      throws IllegalAccessException {
    for (Field setting : original.getClass().getDeclaredFields()) {
      setting.setAccessible(true);
      if (!setting.getName().equals("allowsDowngrade")) {
        assertThat(setting.get(copy))
            .as(setting.getName())
            .isEqualTo(setting.get(original))
            .isNotEqualTo(setting.get(defaults));
      }
    }
  }

  @Test
  void aBuilderAndItsProxyChangeIndependently() {
    HttpProxy.Builder first = HttpProxy.builder().route(Route.builder().to(pool));
    HttpProxy proxy = rig.own(first.build());
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    first.filter(Filters.respond(418, "text/plain", ""));
    proxy.toBuilder().filter(Filters.respond(418, "text/plain", ""));
    proxy.reconfigure(proxy.toBuilder().filter(Filters.setResponseHeader("x-new", "1")));
    assertThat(client.ask("GET /").fields).contains("x-new: 1");
    assertThat(client.ask("GET /").body).isEqualTo("old");

    Route next = Route.builder().to(answering("new"));
    proxy.reconfigure(proxy.toBuilder().clearFilters().clearRoutes().route(next));
    assertThat(client.ask("GET /").get("x-new")).isNull();
    assertThat(client.ask("GET /").body).isEqualTo("new");
  }

  @Test
  void aChangeThatOmitsAProtectionIsRefusedAndNamesIt(@TempDir Path folder) throws Exception {
    Pki.Issued issued = new Pki(folder).issue("a.test");
    Ingress ingress =
        Ingress.builder()
            .tls(ServerTls.builder().certificate(issued.certificate(), issued.key()).build())
            .allow(LOOPBACK)
            .deny(LOOPBACK)
            .proxyProtocolFrom(LOOPBACK)
            .build();
    HttpProxy http =
        rig.own(HttpProxy.builder().pool(pool).ingress(ingress).trustedProxies(LOOPBACK).build());
    TcpProxy tcp = rig.own(TcpProxy.builder().pool(pool).ingress(ingress).build());
    http.reconfigure(http.toBuilder().allowDowngrade());
    tcp.reconfigure(tcp.toBuilder().allowDowngrade());

    assertThatIllegalStateException()
        .isThrownBy(() -> http.reconfigure(HttpProxy.builder().pool(pool)))
        .withMessageContaining("drop tls, allow, deny, proxyProtocolFrom, trustedProxies;");
    assertThatIllegalStateException()
        .isThrownBy(() -> tcp.reconfigure(TcpProxy.builder().pool(pool)))
        .withMessageContaining("drop tls, allow, deny, proxyProtocolFrom;");
    Ingress onlyDeny = Ingress.builder().deny(LOOPBACK).build();
    assertThatIllegalStateException()
        .isThrownBy(() -> http.reconfigure(http.toBuilder().ingress(onlyDeny)))
        .withMessageContaining("drop tls, allow, proxyProtocolFrom;");
    assertThatIllegalStateException()
        .isThrownBy(() -> tcp.reconfigure(tcp.toBuilder().ingress(onlyDeny)));
  }

  @Test
  void aListGoesOnlyIfItIsEmptiedOrTheDowngradeIsAllowed() {
    Ingress closed = Ingress.builder().deny(LOOPBACK).build();
    HttpProxy http = rig.own(HttpProxy.builder().pool(pool).ingress(closed).build());
    TcpProxy tcp = rig.own(TcpProxy.builder().pool(pool).ingress(closed).build());
    List<Integer> ports = List.of(rig.serve(http.initializer()), rig.serve(tcp.initializer()));
    assertThatThrownBy(() -> http.reconfigure(HttpProxy.builder().pool(pool)));
    assertThatThrownBy(() -> tcp.reconfigure(TcpProxy.builder().pool(pool)));
    for (int port : ports) {
      assertThatThrownBy(() -> rig.connect(port).ask("GET /")).isInstanceOf(Wire.Cut.class);
    }

    http.reconfigure(http.toBuilder().ingress(Ingress.builder().deny(List.of()).build()));
    tcp.reconfigure(TcpProxy.builder().pool(pool).allowDowngrade());
    for (int port : ports) {
      assertThat(rig.connect(port).ask("GET /").body).isEqualTo("old");
    }
  }
}
