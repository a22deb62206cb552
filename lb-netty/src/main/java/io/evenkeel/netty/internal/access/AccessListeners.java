package io.evenkeel.netty.internal.access;

import static java.util.stream.Collectors.toSet;

import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.access.AccessListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Combines a proxy's access listeners into one per route. This is done when the proxy is
 * configured, so that a request does no lookup.
 */
public final class AccessListeners {
  public static final String HTTP = "http";
  public static final String TCP = "tcp";
  public static final String NO_ROUTE = "-";

  private static final Logger LOG = LoggerFactory.getLogger(AccessListeners.class);

  /** A listener that keeps state for each route, such as meters. */
  public interface PerRoute extends AccessListener {
    /** Takes the proxy's current routes, and returns the listener to call for each of them. */
    Map<String, ? extends AccessListener> follow(String protocol, Set<String> routes);
  }

  private AccessListeners() {}

  /**
   * Returns one listener for each route and for {@link #NO_ROUTE}, or an empty map if there are no
   * listeners.
   */
  public static Map<String, AccessListener> byRoute(
      List<AccessListener> listeners, String protocol, Stream<String> routes) {
    Set<String> names = Stream.concat(routes, Stream.of(NO_ROUTE)).collect(toSet());
    Map<String, AccessListener> joined = new HashMap<>();
    for (AccessListener listener : listeners) {
      if (listener instanceof PerRoute perRoute) {
        perRoute
            .follow(protocol, names)
            .forEach((name, own) -> joined.merge(name, own, AccessListeners::both));
      } else {
        names.forEach(name -> joined.merge(name, listener, AccessListeners::both));
      }
    }
    return Map.copyOf(joined);
  }

  static AccessListener both(AccessListener first, AccessListener second) {
    return access -> {
      tell(first, access);
      tell(second, access);
    };
  }

  static void tell(@Nullable AccessListener listener, Access access) {
    if (listener != null) {
      try {
        listener.onEnd(access);
      } catch (RuntimeException | Error failure) {
        LOG.warn("An access listener failed on route {}", access.route(), failure);
      }
    }
  }
}
