package io.evenkeel.netty.http;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.internal.DefaultBackends;
import io.evenkeel.netty.connection.internal.PoolBackend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.internal.Destination;
import io.evenkeel.netty.http.internal.Refusal;
import io.evenkeel.netty.http.internal.Routing;
import io.evenkeel.netty.internal.ProxyError;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the first route that matches a request. Immutable. */
final class Router implements Routing {
  private record Entry(Route route, Destination destination) {}

  private final Entry[] entries;
  private final boolean readsHost;
  private final boolean readsPath;

  Router(List<Route> routes, @Nullable RequestKey hashKey, DefaultBackends defaults) {
    entries =
        routes.stream()
            .map(
                route -> {
                  PoolBackend backend = requireNonNull(defaults.resolve(route.backend, route.pool));
                  return new Entry(
                      route,
                      new Destination(
                          route.name, backend, route.hashKey != null ? route.hashKey : hashKey));
                })
            .toArray(Entry[]::new);
    readsHost = routes.stream().anyMatch(route -> route.host != null);
    readsPath = routes.stream().anyMatch(route -> route.pathPrefix != null);
  }

  @Override
  public Destination route(Exchange exchange) throws Refusal {
    String host =
        readsHost ? HostPattern.nameOf(exchange.headers().get(HttpHeaderNames.HOST, "")) : "";
    List<String> path = readsPath ? PathSegments.of(exchange.target()) : List.of();
    for (Entry entry : entries) {
      Route route = entry.route;
      if ((route.host == null || route.host.matches(host))
          && (route.pathPrefix == null || startsWith(path, route.pathPrefix))
          && route.meetsConditions(exchange)) {
        return entry.destination;
      }
    }
    throw new Refusal(ProxyError.NO_ROUTE, "no route matches");
  }

  private static boolean startsWith(List<String> path, List<String> prefix) {
    return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
  }
}
