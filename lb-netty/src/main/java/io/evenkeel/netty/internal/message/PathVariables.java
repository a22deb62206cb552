package io.evenkeel.netty.internal.message;

import io.evenkeel.core.upstream.Key;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a path that a template or a regular expression has named.
 *
 * @param path percent-encoded, without empty segments, parameters or a query
 * @param spans where in the path each variable is
 * @param earlier those of an earlier match, which hold for the names that this one lacks
 */
public record PathVariables(String path, Map<String, Span> spans, @Nullable PathVariables earlier) {
  public static final Key<PathVariables> KEY = Key.named("path variables");

  public static final PathVariables NONE = new PathVariables("", Map.of(), null);

  public record Span(int start, int end) {}

  public PathVariables over(@Nullable PathVariables others) {
    return new PathVariables(path, spans, others);
  }

  /** The value as it may stand in a path, or null if there is no such variable. */
  public @Nullable String encoded(String name) {
    Span span = spans.get(name);
    if (span == null) {
      return earlier == null ? null : earlier.encoded(name);
    }
    return path.substring(span.start, span.end);
  }

  /** The decoded value, with one char for each byte. */
  public @Nullable String octets(String name) {
    String encoded = encoded(name);
    return encoded == null ? null : PathSegments.decode(encoded, 0, encoded.length());
  }
}
