package io.evenkeel.netty.metrics;

import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.internal.access.AccessListeners;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps meters for the routes that one proxy has now. Thread-safe. */
final class MeteredRoutes implements AccessListeners.PerRoute {
  /** Where the meters are published, and how a route's get there. */
  private record Binding(Object target, Consumer<RouteMeters> bind) {}

  final String listener;
  private Map<String, RouteMeters> routes = Map.of();
  private String protocol = "";
  private @Nullable Binding binding;

  MeteredRoutes(String listener) {
    this.listener = listener;
  }

  @Override
  public synchronized Map<String, RouteMeters> follow(String protocol, Set<String> names) {
    Map<String, RouteMeters> gone = new HashMap<>(routes);
    Map<String, RouteMeters> next = new HashMap<>();
    for (String name : names) {
      RouteMeters meters = protocol.equals(this.protocol) ? gone.remove(name) : null;
      if (meters == null) {
        meters = new RouteMeters(protocol, listener, name);
        if (binding != null) {
          binding.bind.accept(meters);
        }
      }
      next.put(name, meters);
    }
    gone.values().forEach(RouteMeters::unbind);
    this.protocol = protocol;
    routes = next;
    return next;
  }

  synchronized void bindTo(Object target, Consumer<RouteMeters> bind) {
    if (binding == null) {
      binding = new Binding(target, bind);
      routes.values().forEach(bind);
    } else if (!isBoundTo(target)) {
      throw new IllegalStateException(
          "these meters are in another registry; bind them to a CompositeMeterRegistry");
    }
  }

  synchronized boolean isBoundTo(Object target) {
    return binding != null && binding.target.equals(target);
  }

  /** Returns the routes in order of their names. */
  synchronized List<RouteMeters> routesIfBoundTo(Object target) {
    return isBoundTo(target) ? List.copyOf(new TreeMap<>(routes).values()) : List.of();
  }

  synchronized void unbind() {
    binding = null;
    routes.values().forEach(RouteMeters::unbind);
  }

  /**
   * Always throws. A proxy calls each route's meters directly, so this is reached only if the
   * listener was wrapped.
   */
  @Override
  public void onEnd(Access access) {
    throw new IllegalStateException(
        "give ProxyMetrics.listener() to the proxy's builder unwrapped");
  }
}
