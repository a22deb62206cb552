package io.evenkeel.netty.http;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.Split;
import io.evenkeel.netty.http.filter.StickySessions;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathVariables;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.Destination;
import io.evenkeel.netty.internal.proxy.Routing;
import io.evenkeel.netty.internal.proxy.StickyRoutes;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the first route that matches a request. Immutable. */
final class Router implements Routing {
  private record Entry(Route route, Destination destination) {}

  private final Entry[] entries;
  final RouteIndex index;
  private final boolean readsHost;
  private final boolean readsPath;
  private final StickyRoutes stickyRoutes;

  Router(
      List<Filter> proxyFilters,
      List<Route> routes,
      @Nullable RequestKey hashKey,
      DefaultBackends defaults,
      Map<String, AccessListener> listeners) {
    entries =
        routes.stream()
            .map(
                route ->
                    new Entry(
                        route, route.destination(defaults, hashKey, listeners.get(route.name()))))
            .toArray(Entry[]::new);
    index = new RouteIndex(routes);
    readsHost = routes.stream().anyMatch(route -> !route.hosts.isEmpty());
    readsPath = routes.stream().anyMatch(Route::readsPath);
    stickyRoutes = findStickyRoutes(proxyFilters, routes);
  }

  private static StickyRoutes findStickyRoutes(List<Filter> proxyFilters, List<Route> routes) {
    List<Filter> sticky = new ArrayList<>();
    Set<String> directPools = new HashSet<>();
    Set<Filter> splits = new HashSet<>();
    for (Route route : routes) {
      route.filters.stream().filter(StickySessions.class::isInstance).forEach(sticky::add);
      List<Filter> chain = Stream.concat(proxyFilters.stream(), route.filters.stream()).toList();
      if (chain.stream().anyMatch(StickySessions.class::isInstance)) {
        List<Filter> own = chain.stream().filter(Split.class::isInstance).toList();
        splits.addAll(own);
        if (own.isEmpty() && route.pool != null) {
          directPools.add(route.pool.name());
        }
      }
    }
    return new StickyRoutes(
        sticky.stream().distinct().toList(),
        Set.copyOf(directPools),
        directPools.size() + splits.size() > 1);
  }

  @Override
  public StickyRoutes stickyRoutes() {
    return stickyRoutes;
  }

  @Override
  public @Nullable Destination route(HttpRequest head, Exchange exchange) throws Refusal {
    String host = readsHost ? HostPattern.nameOf(head.headers().get(HttpHeaderNames.HOST, "")) : "";
    List<String> path = readsPath ? PathSegments.of(head.uri()) : List.of();
    for (int at = -1; (at = index.first(at + 1, host, path)) != RouteIndex.NONE; ) {
      Route route = entries[at].route;
      if (!route.matchesMethod(head.method().name())
          || !route.matchesValues(head.uri(), head.headers())) {
        continue;
      }
      // A path with a dot segment may lead anywhere, so only a route that ignores it can take it.
      if (path == null && route.readsPath()) {
        throw Refusal.badRequest(PathSegments.DOT_SEGMENT);
      }
      if (takes(route, path, head, exchange)) {
        return entries[at].destination;
      }
    }
    return null;
  }

  private static boolean takes(
      Route route, @Nullable List<String> path, HttpRequest head, Exchange exchange) {
    if (path == null || !route.paths.needsMatching()) {
      return route.meetsPredicates(exchange);
    }
    PathVariables variables = route.paths.match(path, head.uri());
    if (variables == null) {
      return false;
    }
    // A predicate may read the variables, but those of a route that it rejects must not stay.
    PathVariables before = exchange.attribute(PathVariables.KEY).orElse(PathVariables.NONE);
    exchange.setAttribute(PathVariables.KEY, variables);
    if (route.meetsPredicates(exchange)) {
      return true;
    }
    exchange.setAttribute(PathVariables.KEY, before);
    return false;
  }
}
