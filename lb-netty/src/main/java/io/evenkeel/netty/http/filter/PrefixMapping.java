package io.evenkeel.netty.http.filter;

import io.evenkeel.netty.internal.message.PathSegments;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Paths that begin with the decoded segments {@code from} begin with {@code to} instead. */
record PrefixMapping(List<String> from, List<String> to) {
  /** The one mapping that does what this and the next do, to a path that both apply to. */
  PrefixMapping andThen(PrefixMapping next) {
    return new PrefixMapping(
        concat(from, next.from.stream().skip(to.size())),
        concat(next.to, to.stream().skip(next.from.size())));
  }

  private static List<String> concat(List<String> first, Stream<String> rest) {
    return Stream.concat(first.stream(), rest).toList();
  }

  /** The segments that it takes off the front of a path, or null if it does anything else. */
  @Nullable List<String> stripped() {
    int count = from.size() - to.size();
    return count >= 0 && from.subList(count, from.size()).equals(to)
        ? from.subList(0, count)
        : null;
  }

  /** Maps a target back, unless it does not begin with {@code to}. */
  String undo(String target) {
    return PathSegments.isUnder(to, target)
        ? PathSegments.replace(to.size(), target, PathSegments.encode(from))
        : target;
  }
}
