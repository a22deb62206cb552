package io.evenkeel.netty.http;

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

  private final Host anyHost = new Host();
  private final Map<String, Host> byHost = new HashMap<>();
  private final Map<String, Host> byDomain = new HashMap<>();
  private int longestDomain;

  RouteIndex(List<Route> routes) {
    for (int position = 0; position < routes.size(); position++) {
      Route route = routes.get(position);
      if (route.hosts.isEmpty()) {
        anyHost.add(position, route.pathPrefixes);
      }
      for (HostPattern host : route.hosts) {
        routesOf(host).add(position, route.pathPrefixes);
      }
    }
  }

  private Host routesOf(HostPattern host) {
    if (host.subdomains()) {
      longestDomain = Math.max(longestDomain, host.name().length());
    }
    return (host.subdomains() ? byDomain : byHost)
        .computeIfAbsent(host.name(), unused -> new Host());
  }

  /**
   * The first route from this position on whose host and path match, or {@link #NONE}. A null path
   * matches every route.
   */
  int first(int from, String host, @Nullable List<String> path) {
    int first = Math.min(first(from, anyHost, path), first(from, byHost.get(host), path));
    int start = Math.max(1, host.length() - longestDomain);
    for (int dot = host.indexOf('.', start); dot >= 0; dot = host.indexOf('.', dot + 1)) {
      first = Math.min(first, first(from, byDomain.get(host.substring(dot)), path));
    }
    return first;
  }

  private static int first(int from, @Nullable Host host, @Nullable List<String> path) {
    if (host == null) {
      return NONE;
    }
    if (path == null) {
      return host.all.first(from);
    }
    int first = NONE;
    Prefix prefix = host.root;
    for (int depth = 0; prefix != null; depth++) {
      first = Math.min(first, prefix.routes.first(from));
      prefix = depth < path.size() ? prefix.longer.get(path.get(depth)) : null;
    }
    return first;
  }

  /** The routes with one host pattern. */
  private static final class Host {
    final Positions all = new Positions();
    final Prefix root = new Prefix();

    void add(int position, List<List<String>> pathPrefixes) {
      all.add(position);
      if (pathPrefixes.isEmpty()) {
        root.routes.add(position);
      }
      for (List<String> segments : pathPrefixes) {
        Prefix prefix = root;
        for (String segment : segments) {
          prefix = prefix.longer.computeIfAbsent(segment, unused -> new Prefix());
        }
        prefix.routes.add(position);
      }
    }
  }

  /** The routes with one path prefix, and the prefixes that go on from it. */
  private static final class Prefix {
    final Positions routes = new Positions();
    final Map<String, Prefix> longer = new HashMap<>();
  }

  /** Positions of routes, in rising order. */
  private static final class Positions {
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
