package io.evenkeel.netty.internal.message;

import io.evenkeel.core.internal.Text;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a path into the segments that routes match, so that no other spelling of a path can bypass
 * its route.
 */
public final class PathSegments {
  public static final String DOT_SEGMENT = "the path has a dot segment";

  private PathSegments() {}

  /** Checks and splits a path from the settings, which the message calls {@code what}. */
  public static List<String> ofConfigured(String what, String path) {
    if (!path.startsWith("/") || path.chars().anyMatch(c -> "?#;*".indexOf(c) >= 0)) {
      throw new IllegalArgumentException(
          what + " must begin with / and hold none of ? # ; *, unlike " + Text.quoted(path));
    }
    List<String> segments = of(HttpSyntax.utf8Octets(path));
    if (segments == null) {
      throw new IllegalArgumentException(what + " " + Text.quoted(path) + " has a dot segment");
    }
    return segments;
  }

  /**
   * The decoded segments, without empty ones and without parameters; null if one is a dot segment.
   */
  public static @Nullable List<String> of(String target) {
    int end = indexOrEnd(target, '?', 0, target.length());
    int fragment = indexOrEnd(target, '#', 0, end);
    List<String> segments = new ArrayList<>();
    for (int start = 0; start < end; ) {
      int slash = indexOrEnd(target, '/', start, end);
      if (hidesDotSegment(decode(target, start, slash))) {
        return null;
      }
      int stop = Math.min(indexOrEnd(target, ';', start, slash), fragment);
      if (stop > start) {
        segments.add(decode(target, start, stop));
      }
      start = slash + 1;
    }
    return segments;
  }

  public static boolean startsWith(List<String> path, List<String> prefix) {
    return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
  }

  /** Whether the target's path begins with these segments, and has no dot segment. */
  public static boolean isUnder(List<String> prefix, String target) {
    List<String> path = of(target);
    return path != null && startsWith(path, prefix);
  }

  /** Replaces the target's first segments. A browser never takes the result for another site. */
  public static String replace(int count, String target, String replacement) {
    String replaced = replacement + target.substring(endOf(count, target));
    int start = 0;
    while (start < replaced.length() && "/\\\t".indexOf(replaced.charAt(start)) >= 0) {
      start++;
    }
    return "/" + replaced.substring(start);
  }

  /** The path that has these decoded segments, which is empty if there are none. */
  public static String encode(List<String> segments) {
    StringBuilder path = new StringBuilder();
    for (String segment : segments) {
      path.append('/').append(PercentEncoding.segment(segment));
    }
    return path.toString();
  }

  /** Whether the target's path ends with a slash. */
  public static boolean endsWithSlash(String target) {
    int end = indexOrEnd(target, '#', 0, indexOrEnd(target, '?', 0, target.length()));
    return end > 0 && target.charAt(end - 1) == '/';
  }

  /** Where in the target its first {@code count} segments end. */
  public static int endOf(int count, String target) {
    int end = indexOrEnd(target, '#', 0, indexOrEnd(target, '?', 0, target.length()));
    int at = 0;
    for (int left = count; left > 0 && at < end; ) {
      int start = at + 1;
      at = indexOrEnd(target, '/', start, end);
      left -= indexOrEnd(target, ';', start, at) > start ? 1 : 0;
    }
    return at;
  }

  /**
   * Whether a decoded segment holds "." or ".." as any upstream might read it. Some also split at
   * an encoded slash or a backslash, and stop at ; or #.
   */
  private static boolean hidesDotSegment(String decoded) {
    int dots = 0; // in the current part, or -1 once it holds anything else
    for (int at = 0; at <= decoded.length(); at++) {
      char c = at < decoded.length() ? decoded.charAt(at) : '/';
      boolean separator = c == '/' || c == '\\';
      if ((separator || c == ';' || c == '#') && (dots == 1 || dots == 2)) {
        return true;
      }
      dots = separator ? 0 : c == '.' && dots >= 0 ? dots + 1 : -1;
    }
    return false;
  }

  /** Percent-decodes part of the text. A % without two hex digits stays as it is. */
  static String decode(String text, int start, int end) {
    if (indexOrEnd(text, '%', start, end) == end) {
      return text.substring(start, end);
    }
    StringBuilder decoded = new StringBuilder(end - start);
    for (int at = start; at < end; at++) {
      char c = text.charAt(at);
      if (c == '%'
          && at + 2 < end
          && HexFormat.isHexDigit(text.charAt(at + 1))
          && HexFormat.isHexDigit(text.charAt(at + 2))) {
        c = (char) HexFormat.fromHexDigits(text, at + 1, at + 3);
        at += 2;
      }
      decoded.append(c);
    }
    return decoded.toString();
  }

  private static int indexOrEnd(String text, char wanted, int start, int end) {
    int at = start;
    while (at < end && text.charAt(at) != wanted) {
      at++;
    }
    return at;
  }
}
