package io.evenkeel.netty.internal.message;

import io.evenkeel.core.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A whole path or a prefix, in which a segment may hold a variable: {@code /users/{id}}. */
public final class PathTemplate implements PathMatcher {
  private static final Pattern WITH_VARIABLE = Pattern.compile("([^{}]*)\\{([\\w-]+)}([^{}]*)");

  /** A segment. Without a variable, all of its text is {@code before}. */
  private record Segment(String before, @Nullable String variable, String after) {
    boolean matches(String text) {
      return variable == null
          ? text.equals(before)
          : text.length() > before.length() + after.length()
              && text.startsWith(before)
              && text.endsWith(after);
    }
  }

  /** Thrown for braces that are no variable. */
  public static final class BadVariableException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private BadVariableException(String message) {
      super(message);
    }
  }

  private final List<Segment> segments = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final boolean whole;

  private PathTemplate(String what, String text, boolean whole) {
    this.whole = whole;
    PathSegments.ofConfigured(what, text);
    for (String part : HttpSyntax.utf8Octets(text).split("/", -1)) {
      Matcher variable = WITH_VARIABLE.matcher(part);
      if (variable.matches() && names.add(variable.group(2))) {
        segments.add(
            new Segment(decode(variable.group(1)), variable.group(2), decode(variable.group(3))));
      } else if (part.contains("{") || part.contains("}")) {
        throw new BadVariableException(
            "in "
                + Text.quoted(text)
                + ", a variable is a name in braces, such as {id}, used once and with no other"
                + " in its segment; for more, use path-regex");
      } else if (!part.isEmpty()) {
        segments.add(new Segment(decode(part), null, ""));
      }
    }
  }

  public static PathTemplate whole(String text) {
    if (text.contains("*") || text.contains("/:")) {
      throw new IllegalArgumentException(
          "in "
              + Text.quoted(text)
              + ", write a variable as {id}, and use path-prefix for all that is beneath a path");
    }
    return new PathTemplate("path", text, true);
  }

  public static PathTemplate prefix(String text) {
    return new PathTemplate("path-prefix", text, false);
  }

  private static String decode(String text) {
    return PathSegments.decode(text, 0, text.length());
  }

  public boolean isWhole() {
    return whole;
  }

  /** How many segments it has. */
  public int size() {
    return segments.size();
  }

  /** The decoded text of a segment, or null if that holds a variable. */
  public @Nullable String literalAt(int index) {
    Segment segment = segments.get(index);
    return segment.variable == null ? segment.before : null;
  }

  @Override
  public Set<String> names() {
    return names;
  }

  @Override
  public @Nullable PathVariables match(List<String> path, boolean endsWithSlash) {
    if (path.size() < size() || (whole && path.size() > size())) {
      return null;
    }
    StringBuilder encoded = new StringBuilder();
    Map<String, PathVariables.Span> spans = new HashMap<>();
    for (int index = 0; index < path.size(); index++) {
      Segment segment = index < size() ? segments.get(index) : null;
      if (segment != null && !segment.matches(path.get(index))) {
        return null;
      }
      int start = encoded.append('/').length();
      int end = encoded.append(PercentEncoding.segment(path.get(index))).length();
      if (segment != null && segment.variable != null) {
        spans.put(
            segment.variable,
            new PathVariables.Span(
                start + PercentEncoding.segment(segment.before).length(),
                end - PercentEncoding.segment(segment.after).length()));
      }
    }
    return new PathVariables(encoded.append(endsWithSlash ? "/" : "").toString(), spans, null);
  }
}
