package io.evenkeel.gateway.config;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tcp.TcpProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A listener with {@code protocol: tcp}. */
final class TcpListenerPlan implements ListenerPlan {
  private static final String HTTP_ONLY = "applies only to an http listener";

  private record NamedPool(String serverName, String pool) {}

  private final Bind bind;
  private final @Nullable String pool;
  private final List<NamedPool> routes = new ArrayList<>();
  private final List<String> details;
  private final TcpProxy.Builder proxy = TcpProxy.builder();

  TcpListenerPlan(Section listener, Bind bind, Ingress ingress, Map<String, PoolPlan> pools) {
    this.bind = bind;
    listener.forbid(
        HTTP_ONLY,
        "filters",
        "trusted-proxies",
        "answer-half-closed",
        "streams-per-connection",
        "errors");
    for (Value item : listener.list("routes")) {
      Section route = item.section("match", "pool");
      Value name = route.required("match").section("server-name").required("server-name");
      RoutePlan.canMatch(name, () -> Route.builder().host(name.text()));
      routes.add(new NamedPool(name.text(), usePool(route.required("pool"), pools)));
    }
    pool =
        routes.isEmpty() || listener.has("pool") ? usePool(listener.required("pool"), pools) : null;
    proxy.ingress(ingress);
    IngressPlan.tlsOf(listener).set("alpn", Value::texts, proxy::alpn);
    listener
        .section("timeouts", "request-head", "idle", "tunnel")
        .set("tunnel", Value::duration, proxy::tunnelTimeout)
        .forbid(HTTP_ONLY + "; 'tunnel' limits silence on a tcp one", "request-head", "idle");
    details = listener.describeExcept("bind", "protocol", "pool");
  }

  private String usePool(Value name, Map<String, PoolPlan> pools) {
    PoolPlan target = PoolPlan.named(name, pools);
    if (!target.strategy.suitsTcp) {
      throw name.error("this pool hashes by a key that a tcp listener cannot see");
    }
    if (target.dialing.http2) {
      throw name.error("this pool speaks h2, so it cannot carry a tcp listener's bytes");
    }
    if (target.strategy.hashKey != null) {
      proxy.hashByClientAddress();
    }
    return target.name();
  }

  @Override
  public Bind bind() {
    return bind;
  }

  @Override
  public String summary() {
    String rest = pool == null ? "closed" : "to pool " + pool;
    return "tcp, " + (routes.isEmpty() ? rest : "by server name, else " + rest);
  }

  @Override
  public List<String> details() {
    return details;
  }

  @Override
  public Running start(Parts parts, List<AccessListener> listeners, @Nullable Running before) {
    routes.forEach(route -> proxy.route(route.serverName, parts.backend(route.pool)));
    if (pool != null) {
      proxy.backend(parts.backend(pool));
    }
    listeners.forEach(proxy::accessListener);
    if (before != null && before.proxy() instanceof TcpProxy running) {
      running.reconfigure(proxy.allowDowngrade()); // the file states every setting
      return before;
    }
    TcpProxy built = proxy.build();
    return new Running(built, built.initializer(), built::shutdown);
  }
}
