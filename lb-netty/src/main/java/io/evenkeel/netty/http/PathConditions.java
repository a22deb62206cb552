package io.evenkeel.netty.http;

import io.evenkeel.netty.internal.message.PathMatcher;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathTemplate;
import io.evenkeel.netty.internal.message.PathVariables;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a route asks of the path. Each kind of condition that is given must hold, and those of one
 * kind are alternatives. Immutable.
 */
final class PathConditions {
  /** The templates by which the index finds the route. Empty if any path may match. */
  final List<PathTemplate> indexed;

  /** The kinds that are given, or none if the index alone decides. */
  private final List<List<? extends PathMatcher>> kinds;

  private final boolean empty;

  PathConditions(List<PathTemplate> prefixes, List<PathTemplate> paths, List<PathMatcher> regexes) {
    indexed = List.copyOf(paths.isEmpty() ? prefixes : paths);
    List<List<? extends PathMatcher>> given =
        Stream.<List<? extends PathMatcher>>of(
                List.copyOf(prefixes), List.copyOf(paths), List.copyOf(regexes))
            .filter(kind -> !kind.isEmpty())
            .toList();
    empty = given.isEmpty();
    boolean literal = regexes.isEmpty() && indexed.stream().allMatch(it -> it.names().isEmpty());
    kinds = given.size() == 1 && literal ? List.of() : given;
  }

  boolean isEmpty() {
    return empty;
  }

  /** Whether {@link #match} must be asked about a path that the index has found. */
  boolean needsMatching() {
    return !kinds.isEmpty();
  }

  /** Returns null unless the path meets every condition. */
  @Nullable PathVariables match(List<String> path, String target) {
    boolean endsWithSlash = PathSegments.endsWithSlash(target);
    PathVariables all = null;
    for (List<? extends PathMatcher> kind : kinds) {
      PathVariables found = null;
      for (int index = 0; found == null && index < kind.size(); index++) {
        found = kind.get(index).match(path, endsWithSlash);
      }
      if (found == null) {
        return null;
      }
      all = all != null && found.spans().isEmpty() ? all : found.over(all);
    }
    return all;
  }
}
