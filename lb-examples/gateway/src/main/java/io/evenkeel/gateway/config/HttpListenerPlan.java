package io.evenkeel.gateway.config;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.ingress.Ingress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One address of a listener with {@code protocol: http}. */
final class HttpListenerPlan implements ListenerPlan {
  private final Bind bind;
  private final @Nullable String pool;
  private final HttpRules rules;
  private final List<String> details = new ArrayList<>();
  private final HttpProxy.Builder proxy = HttpProxy.builder();

  HttpListenerPlan(
      Section listener, Bind bind, Ingress ingress, HttpRules rules, Map<String, PoolPlan> pools) {
    this.bind = bind;
    this.rules = rules;

    proxy.ingress(ingress);
    Optional<PoolPlan> target = listener.optional("pool").map(name -> PoolPlan.named(name, pools));
    pool = target.map(PoolPlan::name).orElse(null);
    target.map(it -> it.strategy.hashKey).ifPresent(proxy::hashKey);
    if (pool == null && listener.list("routes").isEmpty() && !rules.settle()) {
      throw listener.incomplete(
          bind.place().error("this listener needs a 'pool', 'routes', or both"));
    }
    listener
        .set("trusted-proxies", Value::texts, proxy::trustedProxies)
        .set("errors", HttpListenerPlan::errors, proxy::errors)
        .set("answer-half-closed", Value::flag, proxy::answerHalfClosed)
        .set("streams-per-connection", Value::integer, proxy::streamsPerConnection)
        .section("timeouts", "request-head", "idle", "tunnel")
        .set("request-head", Value::duration, proxy::requestHeadTimeout)
        .set("idle", Value::duration, proxy::idleTimeout)
        .set("tunnel", Value::duration, proxy::tunnelTimeout);
    if (!rules.filters.isEmpty()) {
      details.add("  filters: " + rules.filters);
    }
    rules.routes.forEach(route -> details.add("  " + route));
    details.addAll(listener.describeExcept("bind", "protocol", "pool", "routes", "filters"));
  }

  private static ErrorHandler errors(Value value) {
    Section errors = value.section("content-type", "body");
    return ErrorHandler.template(
        errors.optional("content-type").map(Value::text).orElse("text/plain; charset=utf-8"),
        errors.required("body").rawText());
  }

  @Override
  public Bind bind() {
    return bind;
  }

  @Override
  public String summary() {
    String rest = fallThrough();
    List<RoutePlan> routes = rules.routes;
    String count = routes.size() == 1 ? "1 route" : routes.size() + " routes";
    return "http, " + (routes.isEmpty() ? rest : count + ", else " + rest);
  }

  @Override
  public List<String> details() {
    return details;
  }

  List<String> explain(TrialRequest request) {
    List<String> lines =
        new ArrayList<>(
            rules.filters.isEmpty() ? List.of() : List.of("  filters: " + rules.filters));
    try {
      lines.add(
          rules.routes.stream()
              .filter(route -> route.takes(request))
              .findFirst()
              .map(route -> "  line " + route.place.line() + ", " + route)
              .orElse("  no route matches: " + fallThrough()));
    } catch (IllegalArgumentException refused) {
      lines.add("  400: " + refused.getMessage());
    }
    return lines;
  }

  private String fallThrough() {
    return pool == null ? (rules.settle() ? "to its filters" : "404") : "to pool " + pool;
  }

  @Override
  public Running start(Parts parts, List<AccessListener> listeners, @Nullable Running before) {
    parts.firstFilters.forEach(proxy::filter);
    boolean hasRules = rules.addTo(proxy, parts);
    if (pool != null) {
      proxy.backend(parts.backend(pool));
    } else if (!hasRules) {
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
