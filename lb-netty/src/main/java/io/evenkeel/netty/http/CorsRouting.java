package io.evenkeel.netty.http;

import static java.util.Comparator.comparing;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Cors;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.PathSegments;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link Cors} filter of a request's route before the proxy's own filters, which may
 * refuse the request before it has a route. A preflight is routed as the request that it asks
 * about.
 */
final class CorsRouting implements Filter {
  private final List<Route> routes;
  private final RouteIndex index;

  private CorsRouting(List<Route> routes, RouteIndex index) {
    this.routes = routes;
    this.index = index;
  }

  /** The filters that run before routing. */
  static List<Filter> arrange(List<Filter> proxyFilters, List<Route> routes, RouteIndex index) {
    List<Filter> all = new ArrayList<>(corsFirst(proxyFilters));
    if (routes.stream().anyMatch(route -> corsOf(route) != null)) {
      all.add(0, new CorsRouting(routes, index));
    }
    return List.copyOf(all);
  }

  /** Any other filter may be one that asks for a login, which a preflight never has. */
  static List<Filter> corsFirst(List<Filter> filters) {
    return filters.stream().sorted(comparing(filter -> !(filter instanceof Cors))).toList();
  }

  private static @Nullable Filter corsOf(Route route) {
    return route.filters.stream().filter(Cors.class::isInstance).findFirst().orElse(null);
  }

  @Override
  public void apply(Exchange exchange) {
    HttpHeaders headers = exchange.headers();
    if (!headers.contains(HttpHeaderNames.ORIGIN)) {
      return;
    }
    String own = exchange.method().name();
    String method =
        own.equals("OPTIONS")
            ? headers.get(HttpHeaderNames.ACCESS_CONTROL_REQUEST_METHOD, own)
            : own;
    String host = HostPattern.nameOf(headers.get(HttpHeaderNames.HOST, ""));
    List<String> path = PathSegments.of(exchange.target());
    for (int at = -1; path != null && (at = index.first(at + 1, host, path)) != RouteIndex.NONE; ) {
      Route route = routes.get(at);
      if (!route.matchesMethod(method)
          || (route.paths.needsMatching() && route.paths.match(path, exchange.target()) == null)) {
        continue;
      }
      // A preflight has neither the headers nor the cookies that a route's other conditions ask
      // for.
      Filter cors = corsOf(route);
      boolean asksForAnother = !method.equals(own);
      if (cors != null && (asksForAnother || route.matchesValues(exchange.target(), headers))) {
        cors.apply(exchange);
        return;
      }
      if (route.isDecidedByRequestLine()) {
        return;
      }
    }
  }
}
