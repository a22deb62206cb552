package io.evenkeel.netty.metrics;

import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps meters for the routes that one proxy has now. Thread-safe. */
final class MeteredRoutes implements AccessListeners.PerRoute {
  private final String listener;
  private Map<String, RouteMeters> routes = Map.of();
  private String protocol = "";
  private @Nullable MeterRegistry registry;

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
        if (registry != null) {
          meters.bindTo(registry);
        }
      }
      next.put(name, meters);
    }
    gone.values().forEach(RouteMeters::unbind);
    this.protocol = protocol;
    routes = next;
    return next;
  }

  synchronized void bindTo(MeterRegistry next) {
    if (registry == null) {
      registry = next;
      routes.values().forEach(route -> route.bindTo(next));
    } else if (!registry.equals(next)) {
      throw new IllegalStateException(
          "these meters are in another registry; bind them to a CompositeMeterRegistry");
    }
  }

  synchronized void unbind() {
    registry = null;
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
