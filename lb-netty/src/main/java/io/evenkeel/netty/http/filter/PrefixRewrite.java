package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathTemplate;
import io.evenkeel.netty.internal.message.PathVariables;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** See {@link Filters#rewritePrefix}. */
final class PrefixRewrite implements Filter {
  private final PathTemplate prefix;
  private final Template replacement;

  PrefixRewrite(String prefix, String replacement) {
    String path = HttpSyntax.target("the new prefix", replacement).replaceFirst("/+$", "");
    this.replacement = Template.parse(path);
    if (replacement.contains("?") || replacement.contains("#")) {
      throw new IllegalArgumentException("the new prefix must be a path, without ? or #");
    }

    this.prefix = templateOf(prefix);
  }

  /** Braces that are no variable stay text, as stored files have them. */
  private static PathTemplate templateOf(String prefix) {
    try {
      return PathTemplate.prefix(prefix);
    } catch (PathTemplate.BadVariableException text) {
      return PathTemplate.prefix(prefix.replace("{", "%7B").replace("}", "%7D"));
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
    PathVariables variables = target.startsWith("/") ? prefix.match(path, false) : null;
    if (variables == null) {
      return;
    }
    String start = replacement.isConstant() ? replacement.toString() : fill(variables, exchange);
    if (start == null) {
      exchange.refuse(HttpResponseStatus.BAD_REQUEST, "the path cannot be rewritten");
      return;
    }
    String rewritten = start + target.substring(PathSegments.endOf(prefix.size(), target));
    exchange.setTarget(rewritten.startsWith("/") ? rewritten : "/" + rewritten);
    // No location matches a replacement with a dot segment, so none is mapped back from it.
    List<String> to = requireNonNullElse(PathSegments.of(start), List.of(".."));
    RewrittenPath.of(exchange).add(new PrefixMapping(path.subList(0, prefix.size()), to));
  }

  /** Returns null if a value is missing, or would lead out of the new prefix. */
  private @Nullable String fill(PathVariables variables, Exchange exchange) {
    exchange.setAttribute(
        PathVariables.KEY, variables.over(exchange.attribute(PathVariables.KEY).orElse(null)));
    String filled = UrlTemplate.fill(replacement, exchange, name -> true);
    return filled == null || filled.contains("?") || PathSegments.of(filled) == null
        ? null
        : filled;
  }
}
