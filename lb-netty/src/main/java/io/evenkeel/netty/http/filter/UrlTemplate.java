package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.PathVariables;
import io.evenkeel.netty.internal.message.PercentEncoding;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills a template that is a URL or a target, and escapes each value for the part that it lands in.
 */
final class UrlTemplate {
  private static final Pattern IN_AUTHORITY = Pattern.compile("([^/?#]*:)?//[^/?#]*");

  private UrlTemplate() {}

  /**
   * Returns null if a placeholder that {@code required} accepts has no value. Others count as
   * empty.
   */
  static @Nullable String fill(Template template, Exchange exchange, Predicate<String> required) {
    StringBuilder url = new StringBuilder(template.literals.get(0));
    for (int index = 0; index < template.placeholders.size(); index++) {
      Placeholder placeholder = template.placeholders.get(index);
      String value = placeholder.valueIn(exchange);
      String after = template.literals.get(index + 1);
      if (value != null) {
        url.append(escape(placeholder.name(), value, url.toString(), exchange));
      } else if (required.test(placeholder.name())) {
        return null;
      } else {
        after = requireNonNullElse(placeholder.omitIfQuery(url, after), after);
      }
      url.append(after);
    }
    // A browser reads a location that begins with two slashes as another site.
    return template.literals.get(0).startsWith("//") ? url.toString() : oneSlash(url.toString());
  }

  private static String escape(String name, String value, String before, Exchange exchange) {
    if (before.contains("?") || before.contains("#")) {
      boolean isWholeQuery = name.equals("query") && (before.endsWith("?") || before.endsWith("&"));
      return isWholeQuery ? value : PercentEncoding.component(value);
    }
    String inPath = inPath(name, value, exchange);
    if (IN_AUTHORITY.matcher(before).matches()) {
      boolean endsAuthority = inPath.startsWith("/") && !before.endsWith("//");
      return name.equals("host") || endsAuthority ? inPath : PercentEncoding.component(value);
    }
    // Before the first slash, a colon would make what precedes it a scheme.
    return before.contains("/") || inPath.startsWith("/")
        ? inPath
        : PercentEncoding.component(value);
  }

  private static String inPath(String name, String value, Exchange exchange) {
    if (name.startsWith(Placeholder.PATH_VARIABLE)) {
      PathVariables variables = exchange.attribute(PathVariables.KEY).orElseThrow();
      return requireNonNull(variables.encoded(name.substring(Placeholder.PATH_VARIABLE.length())));
    }
    return switch (name) {
      case "target", "path" -> value.equals("*") ? "/" : oneSlash(value);
      case "host" -> value;
      default -> PercentEncoding.component(value);
    };
  }

  private static String oneSlash(String url) {
    return url.replaceFirst("^[/\\\\]+", "/");
  }
}
