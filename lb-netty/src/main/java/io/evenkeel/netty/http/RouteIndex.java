package io.evenkeel.netty.http;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.internal.message.HostPattern;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds routes by host and path, at a cost that depends on the request and not on how many routes
 * there are. It knows routes by their positions in the list. Immutable once made.
 */
final class RouteIndex {
  static final int NONE = Integer.MAX_VALUE;

  private final Prefix anyHost = new Prefix();
  private final Map<String, Prefix> byHost = new HashMap<>();
  private final Map<String, Prefix> byDomain = new HashMap<>();
  private int longestDomain;

  RouteIndex(List<Route> routes) {
    for (int position = 0; position < routes.size(); position++) {
      Route route = routes.get(position);
      Prefix prefix = rootFor(route.host);
      for (String segment : requireNonNullElse(route.pathPrefix, List.<String>of())) {
        prefix = prefix.longer.computeIfAbsent(segment, unused -> new Prefix());
      }
      prefix.add(position);
    }
  }

  private Prefix rootFor(@Nullable HostPattern host) {
    if (host == null) {
      return anyHost;
    }
    if (host.subdomains()) {
      longestDomain = Math.max(longestDomain, host.name().length());
    }
    return (host.subdomains() ? byDomain : byHost)
        .computeIfAbsent(host.name(), unused -> new Prefix());
  }

  /** The first route from this position on whose host and path match, or {@link #NONE}. */
  int first(int from, String host, List<String> path) {
    int first = Math.min(first(from, anyHost, path), first(from, byHost.get(host), path));
    int start = Math.max(1, host.length() - longestDomain);
    for (int dot = host.indexOf('.', start); dot >= 0; dot = host.indexOf('.', dot + 1)) {
      first = Math.min(first, first(from, byDomain.get(host.substring(dot)), path));
    }
    return first;
  }

  private static int first(int from, @Nullable Prefix root, List<String> path) {
    int first = NONE;
    Prefix prefix = root;
    for (int depth = 0; prefix != null; depth++) {
      first = Math.min(first, prefix.first(from));
      prefix = depth < path.size() ? prefix.longer.get(path.get(depth)) : null;
    }
    return first;
  }

  /** The routes with one path prefix, in rising order, and the prefixes that go on from it. */
  private static final class Prefix {
    final Map<String, Prefix> longer = new HashMap<>();
    private int[] positions = {};
    private int count;

    void add(int position) {
      if (count == positions.length) {
        positions = Arrays.copyOf(positions, 2 * count + 1);
      }
      positions[count++] = position;
    }

    int first(int from) {
      int found = Arrays.binarySearch(positions, 0, count, from);
      int index = found >= 0 ? found : -found - 1;
      return index < count ? positions[index] : NONE;
    }
  }
}
