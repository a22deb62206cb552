package io.evenkeel.gateway.config;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.Filter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP listener's filters and routes. All of its addresses share them, and so their limits count
 * together.
 */
final class HttpRules {
  final List<FilterPlan> filters;
  final List<RoutePlan> routes;

  /** Names the listener, so that its limits are found again after a reload. */
  private final String owner;

  private @Nullable Built built;

  private record Built(List<Filter> filters, List<Route> routes) {}

  HttpRules(Section listener, Bind first, Map<String, PoolPlan> pools) {
    owner = first.text();
    filters = FilterPlan.of(listener, pools);
    routes = listener.each("routes", route -> new RoutePlan(route, pools, settle()));
  }

  /** Whether the filters answer every request, or give it a pool. */
  boolean settle() {
    return FilterPlan.settle(filters);
  }

  /** Returns false if there was nothing to add. */
  boolean addTo(HttpProxy.Builder proxy, Parts parts) {
    if (built == null) {
      built =
          new Built(
              FilterPlan.build(filters, parts, owner),
              routes.stream()
                  .filter(RoutePlan::isReachable)
                  .map(route -> route.build(parts, owner))
                  .toList());
    }
    built.filters.forEach(proxy::filter);
    built.routes.forEach(proxy::route);
    return !built.filters.isEmpty() || !built.routes.isEmpty();
  }
}
