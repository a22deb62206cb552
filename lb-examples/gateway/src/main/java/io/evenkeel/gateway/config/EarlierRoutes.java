package io.evenkeel.gateway.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A listener's routes so far, indexed by host and path segment, to find one that takes every
 * request of a later one. Where that is in doubt, as with regular expressions, it finds none.
 */
final class EarlierRoutes {
  private static final String ANY = "";
  private static final String VARIABLE = "{}";

  /** These bound the work for one route, whatever the file. */
  private static final int MOST_ALTERNATIVES = 100;

  private static final int MOST_AT_ONE_PATH = 100;
  private static final int MOST_BRANCHES = 16;

  private final Map<String, Node> hosts = new HashMap<>();

  private static final class Node {
    final Map<String, Node> children = new HashMap<>();
    final List<Conditions> prefixes = new ArrayList<>();
    final List<Conditions> wholePaths = new ArrayList<>();
  }

  private record PathPattern(List<String> segments, boolean whole) {
    static PathPattern of(Value path, boolean whole) {
      String text = path.text().replaceAll("\\{[^{}/]*}", VARIABLE);
      // The prefix /a/ takes less than /a does, and is kept with an empty last segment.
      return new PathPattern(
          !whole && text.equals("/") ? List.of() : List.of(text.substring(1).split("/", -1)),
          whole);
    }
  }

  /** What a route asks besides host and path. No methods means any. */
  private record Conditions(Place place, Set<String> methods, Set<String> others) {
    static Conditions of(Value route) {
      Set<String> others = new HashSet<>();
      for (String kind : List.of("headers", "query", "cookies")) {
        for (Value given : matched(route, kind)) {
          given.entries().forEach(field -> others.add(kind + " " + field));
        }
      }
      return new Conditions(
          route.place(),
          Set.copyOf(matched(route, "method").stream().map(Value::text).toList()),
          others);
    }

    boolean takesAllOf(Conditions later) {
      return (methods.isEmpty() || (!later.methods.isEmpty() && methods.containsAll(later.methods)))
          && later.others.containsAll(others);
    }
  }

  private static List<Value> matched(Value route, String key) {
    return route.get("match").map(match -> match.all(key)).orElse(List.of());
  }

  private static List<String> hostsOf(Value route) {
    List<String> names =
        matched(route, "host").stream().map(host -> host.text().toLowerCase(Locale.ROOT)).toList();
    return names.isEmpty() ? List.of(ANY) : names;
  }

  /** Empty if the route has an expression, or two kinds of condition on its path. */
  private static List<PathPattern> pathsOf(Value route) {
    List<Value> prefixes = matched(route, "path-prefix");
    List<Value> paths = matched(route, "path");
    if (!matched(route, "path-regex").isEmpty() || (!prefixes.isEmpty() && !paths.isEmpty())) {
      return List.of();
    }
    if (prefixes.isEmpty() && paths.isEmpty()) {
      return List.of(new PathPattern(List.of(), false));
    }
    return (paths.isEmpty() ? prefixes : paths)
        .stream().map(path -> PathPattern.of(path, !paths.isEmpty())).toList();
  }

  void add(Value route) {
    List<String> names = hostsOf(route);
    List<PathPattern> paths = pathsOf(route);
    if ((long) names.size() * paths.size() > MOST_ALTERNATIVES) {
      return;
    }
    Conditions conditions = Conditions.of(route);
    for (String host : names) {
      for (PathPattern path : paths) {
        Node node = hosts.computeIfAbsent(host, absent -> new Node());
        for (String segment : path.segments) {
          node = node.children.computeIfAbsent(segment, absent -> new Node());
        }
        List<Conditions> here = path.whole ? node.wholePaths : node.prefixes;
        if (here.size() < MOST_AT_ONE_PATH) {
          here.add(conditions);
        }
      }
    }
  }

  /** Where an earlier route stands, if between them they leave this one no request. */
  Optional<Place> hiding(Value route) {
    List<String> names = hostsOf(route);
    List<PathPattern> paths = pathsOf(route);
    paths = paths.isEmpty() ? List.of(new PathPattern(List.of(), false)) : paths;
    if ((long) names.size() * paths.size() > MOST_ALTERNATIVES) {
      return Optional.empty();
    }
    Conditions conditions = Conditions.of(route);
    Optional<Place> found = Optional.empty();
    for (String host : names) {
      for (PathPattern path : paths) {
        found =
            candidates(host, path).stream()
                .filter(earlier -> earlier.takesAllOf(conditions))
                .map(Conditions::place)
                .findFirst();
        if (found.isEmpty()) {
          return found;
        }
      }
    }
    return found;
  }

  private List<Conditions> candidates(String host, PathPattern path) {
    List<String> patterns = new ArrayList<>(List.of(ANY, host));
    for (int dot = host.indexOf('.'); dot > 0; dot = host.indexOf('.', dot + 1)) {
      patterns.add("*" + host.substring(dot));
    }
    List<Node> nodes =
        patterns.stream()
            .distinct()
            .flatMap(pattern -> Stream.ofNullable(hosts.get(pattern)))
            .toList();
    List<Conditions> found = new ArrayList<>();
    for (String segment : path.segments) {
      nodes.forEach(node -> found.addAll(node.prefixes));
      List<String> keys =
          segment.isEmpty() || segment.equals(VARIABLE)
              ? List.of(segment)
              : List.of(segment, VARIABLE);
      nodes =
          nodes.stream()
              .flatMap(
                  node -> keys.stream().flatMap(key -> Stream.ofNullable(node.children.get(key))))
              .limit(MOST_BRANCHES)
              .toList();
    }
    for (Node node : nodes) {
      found.addAll(node.prefixes);
      found.addAll(path.whole ? node.wholePaths : List.of());
    }
    return found;
  }
}
