package io.evenkeel.gateway.config;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A listener with {@code protocol: http}. */
final class HttpListenerPlan implements ListenerPlan {
  private final Bind bind;
  private final @Nullable String pool;
  private final List<FilterPlan> filters;
  private final List<RoutePlan> routes;
  private final List<String> details = new ArrayList<>();
  private final HttpProxy.Builder proxy = HttpProxy.builder();

  HttpListenerPlan(Section listener, Map<String, PoolPlan> pools) {
    bind = Bind.of(listener.required("bind"));
    filters = FilterPlan.of(listener, pools);
    boolean settled = FilterPlan.settle(filters);
    IngressPlan.tlsOf(listener)
        .forbid("applies only to a tcp listener; an http one offers h2 and http/1.1", "alpn");
    proxy.ingress(IngressPlan.read(listener));
    routes =
        listener.list("routes").stream()
            .map(route -> new RoutePlan(route, pools, settled))
            .toList();
    Optional<PoolPlan> target = listener.optional("pool").map(name -> PoolPlan.named(name, pools));
    pool = target.map(PoolPlan::name).orElse(null);
    target.map(it -> it.strategy.hashKey).ifPresent(proxy::hashKey);
    if (pool == null && routes.isEmpty() && !settled) {
      throw bind.place().error("this listener needs a 'pool', 'routes', or both");
    }
    listener
        .set("trusted-proxies", Value::texts, proxy::trustedProxies)
        .set("answer-half-closed", Value::flag, proxy::answerHalfClosed)
        .section("timeouts", "request-head", "idle", "tunnel")
        .set("request-head", Value::duration, proxy::requestHeadTimeout)
        .set("idle", Value::duration, proxy::idleTimeout)
        .set("tunnel", Value::duration, proxy::tunnelTimeout);
    if (!filters.isEmpty()) {
      details.add("  filters: " + filters);
    }
    routes.forEach(route -> details.add("  " + route));
    details.addAll(listener.describeExcept("bind", "protocol", "pool", "routes", "filters"));
  }

  @Override
  public Bind bind() {
    return bind;
  }

  @Override
  public String summary() {
    String rest =
        pool == null ? (FilterPlan.settle(filters) ? "to its filters" : "404") : "to pool " + pool;
    String count = routes.size() == 1 ? "1 route" : routes.size() + " routes";
    return "http, " + (routes.isEmpty() ? rest : count + ", else " + rest);
  }

  @Override
  public List<String> details() {
    return details;
  }

  @Override
  public Running start(Parts parts, List<AccessListener> listeners, @Nullable Running before) {
    FilterPlan.build(filters, parts, bind.text()).forEach(proxy::filter);
    List<RoutePlan> reachable = routes.stream().filter(RoutePlan::isReachable).toList();
    reachable.forEach(route -> proxy.route(route.build(parts, bind.text())));
    if (pool != null) {
      proxy.backend(parts.backend(pool));
    } else if (reachable.isEmpty() && filters.isEmpty()) {
      proxy.route(Route.builder().build()); // responds with 404
    }
    listeners.forEach(proxy::accessListener);
    if (before != null && before.proxy() instanceof HttpProxy running) {
      running.reconfigure(proxy.allowDowngrade()); // the file states every setting
      return before;
    }
    HttpProxy built = proxy.build();
    return new Running(built, built.initializer(), built::shutdown);
  }
}
