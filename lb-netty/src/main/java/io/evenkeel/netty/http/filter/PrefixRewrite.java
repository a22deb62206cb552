package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.ProxyError;
import java.util.List;

/** See {@link Filters#rewritePrefix}. */
final class PrefixRewrite implements Filter {
  private final PrefixMapping mapping;
  private final String replacement;

  PrefixRewrite(String prefix, String replacement) {
    this.replacement = HttpSyntax.target("the new prefix", replacement).replaceFirst("/+$", "");
    if (replacement.contains("?") || replacement.contains("#")) {
      throw new IllegalArgumentException("the new prefix must be a path, without ? or #");
    }
    // No location matches a replacement with a dot segment, so none is mapped back from it.
    List<String> to = requireNonNullElse(PathSegments.of(replacement), List.of(".."));
    this.mapping = new PrefixMapping(PathSegments.ofPrefix(prefix), to);
  }

  @Override
  public void apply(Exchange exchange) {
    String target = exchange.target();
    List<String> path = PathSegments.of(target);
    if (path == null) {
      exchange.respond(ProxyError.BAD_REQUEST.response(PathSegments.DOT_SEGMENT));
    } else if (target.startsWith("/") && PathSegments.startsWith(path, mapping.from())) {
      String rewritten =
          replacement + target.substring(PathSegments.endOf(mapping.from().size(), target));
      exchange.setTarget(rewritten.startsWith("/") ? rewritten : "/" + rewritten);
      RewrittenPath.of(exchange).add(mapping);
    }
  }
}
