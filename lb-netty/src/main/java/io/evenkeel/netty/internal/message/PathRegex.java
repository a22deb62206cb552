package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.evenkeel.core.internal.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A regular expression for decoded paths. RE2/J takes time in proportion to the path's length. */
public final class PathRegex implements PathMatcher {
  private final Pattern pattern;

  /** Each group by its number, and by its name if it has one. */
  private final Map<String, Integer> groups = new HashMap<>();

  /** The caller must have made sure of {@link OptionalLibrary#RE2J}. */
  public PathRegex(String regex) {
    try {
      // A path may hold an encoded line break, which must not let it slip past ".*".
      pattern = Pattern.compile(regex, Pattern.DOTALL);
    } catch (PatternSyntaxException malformed) {
      throw new IllegalArgumentException(
          Text.quoted(regex)
              + " is not a regular expression of RE2, which has no look-around and no"
              + " backreferences: "
              + malformed.getDescription(),
          malformed);
    }
    groups.putAll(pattern.namedGroups());
    for (int group = 1; group <= pattern.groupCount(); group++) {
      groups.put(Integer.toString(group), group);
    }
  }

  @Override
  public Set<String> names() {
    return groups.keySet();
  }

  @Override
  public @Nullable PathVariables match(List<String> segments, boolean endsWithSlash) {
    String end = endsWithSlash || segments.isEmpty() ? "/" : "";
    String path = (segments.isEmpty() ? "" : "/") + String.join("/", segments) + end;
    // Given bytes, the matcher reads them as UTF-8 and counts its offsets in bytes.
    Matcher found = pattern.matcher(path.getBytes(ISO_8859_1));
    if (!found.find()) {
      return null;
    }
    String encoded = PathSegments.encode(segments) + end;
    Map<String, PathVariables.Span> spans = new HashMap<>();
    groups.forEach(
        (name, group) ->
            spans.put(
                name,
                new PathVariables.Span(
                    encodedOffset(encoded, found.start(group)),
                    encodedOffset(encoded, found.end(group)))));
    return new PathVariables(encoded, spans, null);
  }

  /** A group that took no part in the match has the offsets -1, and counts as empty. */
  private static int encodedOffset(String encoded, int decodedOffset) {
    int at = 0;
    for (int left = decodedOffset; left > 0; left--) {
      at += encoded.charAt(at) == '%' ? 3 : 1;
    }
    return at;
  }
}
