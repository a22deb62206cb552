package io.evenkeel.netty.http;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.internal.DefaultBackends;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.internal.Destination;
import io.evenkeel.netty.http.internal.Refusal;
import io.evenkeel.netty.http.internal.Routing;
import io.evenkeel.netty.internal.http.HostPattern;
import io.evenkeel.netty.internal.http.PathSegments;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the first route that matches a request. Immutable. */
final class Router implements Routing {
  private record Entry(Route route, Destination destination) {}

  private final Entry[] entries;
  private final boolean readsHost;
  private final boolean readsPath;

  Router(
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
    readsHost = routes.stream().anyMatch(route -> route.host != null);
    readsPath = routes.stream().anyMatch(route -> route.pathPrefix != null);
  }

  @Override
  public Destination route(Exchange exchange) throws Refusal {
    String host =
        readsHost ? HostPattern.nameOf(exchange.headers().get(HttpHeaderNames.HOST, "")) : "";
    List<String> path = readsPath ? PathSegments.of(exchange.target()) : List.of();
    if (path == null) {
      throw Refusal.badRequest(PathSegments.DOT_SEGMENT);
    }
    for (Entry entry : entries) {
      Route route = entry.route;
      if ((route.host == null || route.host.matches(host))
          && (route.pathPrefix == null || PathSegments.startsWith(path, route.pathPrefix))
          && route.meetsConditions(exchange)) {
        return entry.destination;
      }
    }
    return Destination.NONE;
  }
}
