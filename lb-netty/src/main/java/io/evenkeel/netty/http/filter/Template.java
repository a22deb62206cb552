package io.evenkeel.netty.http.filter;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PercentEncoding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text with placeholders that a request fills in: for a header's value, or as the key of a limit.
 *
 * <pre>{@code
 * Filters.setRequestHeader("x-user", Template.parse("{jwt.sub}"));
 * Filters.limit(Limiter.rate(10, Duration.ofSeconds(1)), Template.parse("{jwt.sub} {path.id}"));
 * }</pre>
 *
 * <p>The placeholders are {@code {host}}, {@code {target}}, {@code {path}}, {@code {query}}, {@code
 * {method}}, {@code {scheme}}, {@code {client-address}}, {@code {request-id}}, {@code
 * {header.NAME}}, {@code {cookie.NAME}}, {@code {path.NAME}}, {@code {jwt.CLAIM}}, and {@code
 * {client-certificate.subject}}, which may also end in {@code issuer}, {@code serial} or {@code
 * san}. Braces around anything else stay text. Immutable.
 */
public final class Template implements RequestKey {
  private static final Pattern BRACED = Pattern.compile("\\{([^{}\\s\"]+)}");

  private final String text;

  /** The text before each placeholder, and that after the last, with one char for each byte. */
  final List<String> literals = new ArrayList<>();

  final List<Placeholder> placeholders = new ArrayList<>();

  private Template(String text) {
    this.text = text;
    int start = 0;
    for (Matcher braced = BRACED.matcher(text); braced.find(); ) {
      Placeholder placeholder = Placeholder.named(braced.group(1));
      if (placeholder != null) {
        literals.add(HttpSyntax.utf8Octets(text.substring(start, braced.start())));
        placeholders.add(placeholder);
        start = braced.end();
      }
    }
    literals.add(HttpSyntax.utf8Octets(text.substring(start)));
  }

  /** Finds the placeholders in the text. */
  public static Template parse(String text) {
    return new Template(text);
  }

  /** Whether it has no placeholder, and so is the same for every request. */
  public boolean isConstant() {
    return placeholders.isEmpty();
  }

  /** The text for this request, or null if a placeholder has no value in it. */
  @Override
  public @Nullable String of(Exchange exchange) {
    String octets = fill(exchange, UnaryOperator.identity());
    return octets == null ? null : HttpSyntax.utf8Text(octets);
  }

  /** The same, as a header's value. */
  @Nullable String headerValue(Exchange exchange) {
    return fill(exchange, Template::escapeForHeader);
  }

  /** A blank at either end is encoded too: a recipient would trim it, and read another value. */
  private static String escapeForHeader(String value) {
    String visible = PercentEncoding.except(c -> c >= ' ' && c != 0x7f, value);
    return visible.startsWith(" ") || visible.endsWith(" ")
        ? visible.replaceAll("^ | $", "%20")
        : visible;
  }

  private @Nullable String fill(Exchange exchange, UnaryOperator<String> escape) {
    StringBuilder filled = new StringBuilder(literals.get(0));
    for (int index = 0; index < placeholders.size(); index++) {
      Placeholder placeholder = placeholders.get(index);
      String value = placeholder.valueIn(exchange);
      String after = literals.get(index + 1);
      String more =
          value == null ? placeholder.omitIfQuery(filled, after) : escape.apply(value) + after;
      if (more == null) {
        return null;
      }
      filled.append(more);
    }
    return filled.isEmpty() && !isConstant() ? null : filled.toString();
  }

  @Override
  public String toString() {
    return text;
  }
}
