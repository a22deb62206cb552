package io.evenkeel.netty.http;

import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.PathTemplate;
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
        anyHost.add(position, route.paths.indexed);
      }
      for (HostPattern host : route.hosts) {
        routesOf(host).add(position, route.paths.indexed);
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
    return host.root.first(from, path, 0);
  }

  /** The routes with one host pattern. */
  private static final class Host {
    final Positions all = new Positions();
    final Node root = new Node();

    void add(int position, List<PathTemplate> templates) {
      all.add(position);
      if (templates.isEmpty()) {
        root.asPrefix.add(position);
      }
      for (PathTemplate template : templates) {
        Node node = root;
        for (int index = 0; index < template.size(); index++) {
          node = node.child(template.literalAt(index));
        }
        (template.isWhole() ? node.asWholePath : node.asPrefix).add(position);
      }
    }
  }

  /** The routes whose templates end after the same segments, and the templates that go on. */
  private static final class Node {
    final Positions asPrefix = new Positions();
    final Positions asWholePath = new Positions();
    private final Map<String, Node> byLiteral = new HashMap<>();
    private @Nullable Node byVariable;

    /** Null stands for any segment with a variable. The route checks the text around that. */
    Node child(@Nullable String literal) {
      if (literal != null) {
        return byLiteral.computeIfAbsent(literal, unused -> new Node());
      }
      byVariable = byVariable == null ? new Node() : byVariable;
      return byVariable;
    }

    int first(int from, List<String> path, int depth) {
      int first = asPrefix.first(from);
      if (depth == path.size()) {
        return Math.min(first, asWholePath.first(from));
      }
      Node next = byLiteral.get(path.get(depth));
      first = next == null ? first : Math.min(first, next.first(from, path, depth + 1));
      return byVariable == null ? first : Math.min(first, byVariable.first(from, path, depth + 1));
    }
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
