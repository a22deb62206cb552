package io.evenkeel.netty.http;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.Destination;
import io.evenkeel.netty.internal.proxy.Routing;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the first route that matches a request. Immutable. */
final class Router implements Routing {
  private record Entry(Route route, Destination destination) {}

  private final Entry[] entries;
  private final RouteIndex index;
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
    index = new RouteIndex(routes);
    readsHost = routes.stream().anyMatch(route -> route.host != null);
    readsPath = routes.stream().anyMatch(route -> route.pathPrefix != null);
  }

  @Override
  public @Nullable Destination route(HttpRequest head, Exchange exchange) throws Refusal {
    String host = readsHost ? HostPattern.nameOf(head.headers().get(HttpHeaderNames.HOST, "")) : "";
    List<String> path = readsPath ? PathSegments.of(head.uri()) : List.of();
    if (path == null) {
      throw Refusal.badRequest(PathSegments.DOT_SEGMENT);
    }
    for (int at = -1; (at = index.first(at + 1, host, path)) != RouteIndex.NONE; ) {
      if (entries[at].route.meetsConditions(exchange)) {
        return entries[at].destination;
      }
    }
    return null;
  }
}
