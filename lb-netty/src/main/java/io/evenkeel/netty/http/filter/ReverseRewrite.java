package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathTemplate;
import io.evenkeel.netty.internal.message.PathVariables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Works out how to map an upstream's paths back through a rewrite. The new path is read as a
 * template, and what its variables match goes where they stood in the client's path. Where that is
 * not possible, only the request's own new path is mapped back, with all beneath it. Immutable.
 */
final class ReverseRewrite {
  /** The new path before its query: the text around the variables, and their names. */
  private final List<String> literals = new ArrayList<>();

  private final List<String> variables = new ArrayList<>();
  private boolean reversible = true;

  ReverseRewrite(Template to) {
    for (int index = 0; index < to.literals.size(); index++) {
      String[] pathAndQuery = to.literals.get(index).split("\\?", 2);
      literals.add(pathAndQuery[0]);
      if (pathAndQuery.length > 1 || index == to.placeholders.size()) {
        break;
      }
      String name = to.placeholders.get(index).name();
      reversible &= name.startsWith(Placeholder.PATH_VARIABLE);
      variables.add(name.substring(name.indexOf('.') + 1));
    }
  }

  /** The mapping for one request, whose decoded path was {@code before}. */
  UnaryOperator<String> mappingFor(List<String> before, PathVariables found, String rewritten) {
    List<String> after = requireNonNull(PathSegments.of(rewritten));
    boolean describesRequest =
        reversible && found.spans().keySet().containsAll(variables) && isPathOf(found, before);
    if (describesRequest) {
      UnaryOperator<String> general = byTemplate(found, after);
      if (general != null) {
        return general;
      }
    }
    // A rewrite that keeps the end of the path as it is has only replaced a prefix.
    int kept =
        variables.equals(List.of("path")) || variables.equals(List.of("target"))
            ? before.size()
            : 0;
    kept =
        after.size() >= kept && after.subList(after.size() - kept, after.size()).equals(before)
            ? kept
            : 0;
    List<String> to = after.subList(0, after.size() - kept);
    return to.isEmpty() && kept == 0
        ? UnaryOperator.identity()
        : new PrefixMapping(before.subList(0, before.size() - kept), to)::undo;
  }

  /** An earlier filter may have changed the path since the route named its parts. */
  private static boolean isPathOf(PathVariables found, List<String> path) {
    return path.equals(PathSegments.of(found.path()));
  }

  private @Nullable UnaryOperator<String> byTemplate(PathVariables found, List<String> after) {
    // Variables that end both paths are left off, so that shorter and longer paths map too.
    int count = variables.size();
    String client = withoutFinalSlash(found.path());
    while (count > 0 && endsBoth(count - 1, count == variables.size(), found, client)) {
      int start = Math.min(client.length(), span(found, --count).start());
      client = withoutFinalSlash(client.substring(0, start));
    }
    StringBuilder text = new StringBuilder("/").append(literals.get(0));
    for (int index = 0; index < count; index++) {
      text.append('{').append(variables.get(index)).append('}').append(literals.get(index + 1));
    }
    PathTemplate upstream;
    try {
      upstream = PathTemplate.prefix(text.toString());
    } catch (IllegalArgumentException notATemplate) {
      return null;
    }
    String kept = client;
    boolean usable =
        upstream.match(after, false) != null
            && (upstream.size() > 0 || count < variables.size())
            && areApart(upstream.names(), found, kept);
    return usable ? target -> undo(target, upstream, found, kept) : null;
  }

  private boolean endsBoth(int index, boolean isLast, PathVariables found, String client) {
    PathVariables.Span span = span(found, index);
    String path = found.path();
    boolean slashed = path.startsWith("/", span.start()) || span.start() == span.end();
    return (literals.get(index + 1).equals("/") || (isLast && literals.get(index + 1).isEmpty()))
        && span.end() >= client.length()
        && (slashed
            || (path.startsWith("/", span.start() - 1) && literals.get(index).endsWith("/")));
  }

  private PathVariables.Span span(PathVariables found, int index) {
    return requireNonNull(found.spans().get(variables.get(index)));
  }

  /** Groups of an expression may be nested, and then cannot be replaced one by one. */
  private static boolean areApart(Set<String> names, PathVariables found, String client) {
    int end = 0;
    for (String name : inOrder(names, found)) {
      PathVariables.Span span = requireNonNull(found.spans().get(name));
      if (span.start() < end || span.end() > client.length()) {
        return false;
      }
      end = span.end();
    }
    return true;
  }

  private static List<String> inOrder(Set<String> names, PathVariables found) {
    return names.stream()
        .sorted(Comparator.comparingInt(name -> requireNonNull(found.spans().get(name)).start()))
        .toList();
  }

  private static String undo(
      String target, PathTemplate upstream, PathVariables found, String client) {
    List<String> segments = PathSegments.of(target);
    PathVariables named = segments == null ? null : upstream.match(segments, false);
    if (named == null) {
      return target;
    }
    StringBuilder path = new StringBuilder();
    int end = 0;
    for (String name : inOrder(upstream.names(), found)) {
      PathVariables.Span span = requireNonNull(found.spans().get(name));
      path.append(client, end, span.start()).append(named.encoded(name));
      end = span.end();
    }
    return PathSegments.replace(upstream.size(), target, path + client.substring(end));
  }

  private static String withoutFinalSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }
}
