package io.evenkeel.netty.internal.message;

import io.netty.util.AsciiString;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A set of header names that also holds their aliases. CGI and similar servers turn a name into a
 * variable by replacing punctuation with underscores, so to them {@code X_User} and {@code X.User}
 * are {@code X-User}. Immutable, and a lookup allocates nothing.
 */
public final class HeaderNameSet {
  private final String[][] byLength;

  private HeaderNameSet(String[][] byLength) {
    this.byLength = byLength;
  }

  public static HeaderNameSet of(String... names) {
    int longest = Arrays.stream(names).mapToInt(String::length).max().orElse(0);
    return new HeaderNameSet(
        IntStream.rangeClosed(0, longest)
            .mapToObj(
                length ->
                    Arrays.stream(names)
                        .filter(name -> name.length() == length)
                        .toArray(String[]::new))
            .toArray(String[][]::new));
  }

  public boolean contains(CharSequence name) {
    if (name.length() < byLength.length) {
      for (String member : byLength[name.length()]) {
        if (startsLike(name, member)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the names differ at most in case and punctuation. */
  public static boolean areAlike(CharSequence one, CharSequence other) {
    return one.length() == other.length() && startsLike(one, other);
  }

  /** Whether the name has this prefix, apart from case and punctuation. */
  public static boolean startsLike(CharSequence name, CharSequence prefix) {
    if (name.length() < prefix.length()) {
      return false;
    }
    for (int at = 0; at < prefix.length(); at++) {
      if (fold(name.charAt(at)) != fold(prefix.charAt(at))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the name has punctuation other than hyphens. */
  public static boolean isAlias(CharSequence name) {
    for (int at = 0; at < name.length(); at++) {
      if (name.charAt(at) != '-' && fold(name.charAt(at)) == '-') {
        return true;
      }
    }
    return false;
  }

  private static char fold(char c) {
    char lower = AsciiString.toLowerCase(c);
    return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') ? lower : '-';
  }
}
