package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathTemplate;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;

/** See {@link Filters#rewritePrefix}. */
final class PrefixRewrite implements Filter {
  private final PathTemplate prefix;
  private final List<String> to;
  private final String replacement;

  PrefixRewrite(String prefix, String replacement) {
    this.replacement = HttpSyntax.target("the new prefix", replacement).replaceFirst("/+$", "");
    if (replacement.contains("?") || replacement.contains("#")) {
      throw new IllegalArgumentException("the new prefix must be a path, without ? or #");
    }
    // No location matches a replacement with a dot segment, so none is mapped back from it.
    this.to = requireNonNullElse(PathSegments.of(replacement), List.of(".."));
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
    } else if (target.startsWith("/") && prefix.match(path, false) != null) {
      String rewritten = replacement + target.substring(PathSegments.endOf(prefix.size(), target));
      exchange.setTarget(rewritten.startsWith("/") ? rewritten : "/" + rewritten);
      RewrittenPath.of(exchange).add(new PrefixMapping(path.subList(0, prefix.size()), to));
    }
  }
}
