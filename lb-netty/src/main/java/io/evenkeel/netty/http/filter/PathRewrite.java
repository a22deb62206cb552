package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathMatcher;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathVariables;
import io.evenkeel.netty.internal.message.Query;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** See {@link Filters#rewritePath}. */
final class PathRewrite implements Filter {
  /** Null if every request is rewritten, with its route's variables. */
  private final @Nullable PathMatcher from;

  private final Template to;
  private final ReverseRewrite reverse;
  private final boolean appendsQuery;

  PathRewrite(@Nullable PathMatcher from, String to) {
    this.from = from;
    this.to = Template.parse(to);
    this.reverse = new ReverseRewrite(this.to);
    List<String> names = this.to.placeholders.stream().map(Placeholder::name).toList();
    this.appendsQuery = !names.contains("query") && !names.contains("target");
    String literals = String.join("x", this.to.literals);
    if (literals.contains("{") || literals.contains("}")) {
      throw new IllegalArgumentException(
          Text.quoted(to)
              + " has braces that are no placeholder; a variable is written {path.NAME}");
    }
    if (literals.matches(".*(\\$[0-9]|\\\\[0-9]).*")) {
      throw new IllegalArgumentException(
          "in " + Text.quoted(to) + ", write a group as {path.1}, or a dollar sign as %24");
    }
    HttpSyntax.target("the new path", to.startsWith("{") ? "/" + literals : literals);
    if (literals.contains("#") || PathSegments.of("/" + literals) == null) {
      throw new IllegalArgumentException("the new path may have neither a # nor a dot segment");
    }
    for (String name : names) {
      if (from != null
          && name.startsWith(Placeholder.PATH_VARIABLE)
          && !from.names().contains(name.substring(Placeholder.PATH_VARIABLE.length()))) {
        throw new IllegalArgumentException(
            "the path to rewrite has no variable for {" + name + "}");
      }
    }
  }

  @Override
  public void apply(Exchange exchange) {
    String target = exchange.target();
    List<String> path = PathSegments.of(target);
    if (path == null) {
      exchange.refuse(HttpResponseStatus.BAD_REQUEST, PathSegments.DOT_SEGMENT);
      return;
    }
    PathVariables routes = exchange.attribute(PathVariables.KEY).orElse(PathVariables.NONE);
    PathVariables variables =
        from == null ? routes : from.match(path, PathSegments.endsWithSlash(target));
    if (variables == null || !target.startsWith("/")) {
      return;
    }
    if (from != null) {
      exchange.setAttribute(PathVariables.KEY, variables.over(routes));
    }
    String filled = UrlTemplate.fill(to, exchange, name -> isRequired(name, variables));
    if (filled == null || PathSegments.of(filled) == null) {
      exchange.refuse(HttpResponseStatus.BAD_REQUEST, "the path cannot be rewritten");
      return;
    }
    String rewritten = filled.startsWith("/") ? filled : "/" + filled;
    String query = appendsQuery ? Query.of(target) : "";
    String joint = rewritten.contains("?") ? "&" : "?";
    exchange.setTarget(query.isEmpty() ? rewritten : rewritten + joint + query);
    RewrittenPath.of(exchange)
        .add(reverse.mappingFor(path, variables, rewritten), beforeVariables(path, variables));
  }

  private static List<String> beforeVariables(List<String> path, PathVariables variables) {
    int first =
        variables.spans().values().stream().mapToInt(PathVariables.Span::start).min().orElse(-1);
    String head =
        first < 0
            ? ""
            : variables.path().substring(0, variables.path().lastIndexOf('/', first) + 1);
    List<String> start = requireNonNull(PathSegments.of(head));
    return first >= 0 && PathSegments.startsWith(path, start) ? start : path;
  }

  /**
   * Without its value the path would name something else. Only a group or the query may be empty.
   */
  private static boolean isRequired(String name, PathVariables variables) {
    if (!name.startsWith(Placeholder.PATH_VARIABLE)) {
      return !name.equals("query");
    }
    if (variables.encoded(name.substring(Placeholder.PATH_VARIABLE.length())) == null) {
      throw new IllegalStateException("the route's path has no variable for {" + name + "}");
    }
    return false;
  }
}
