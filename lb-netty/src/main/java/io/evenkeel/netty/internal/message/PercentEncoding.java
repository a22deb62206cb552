package io.evenkeel.netty.internal.message;

import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Percent-encodes text in which each char stands for one byte (RFC 3986 2.1). */
public final class PercentEncoding {
  private static final String SEGMENT_MARKS = "-._~!$&()*+=:@";

  private PercentEncoding() {}

  /** Leaves only what is plain text anywhere in a URL. */
  public static String component(String octets) {
    return except(c -> isAlphanumeric(c) || "-._~".indexOf(c) >= 0, octets);
  }

  /** Leaves what is plain text within one segment of a path. */
  public static String segment(String octets) {
    return except(c -> isAlphanumeric(c) || SEGMENT_MARKS.indexOf(c) >= 0, octets);
  }

  public static String except(IntPredicate plain, String octets) {
    StringBuilder encoded = new StringBuilder(octets.length());
    for (int at = 0; at < octets.length(); at++) {
      char c = octets.charAt(at);
      if (plain.test(c)) {
        encoded.append(c);
      } else {
        encoded.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      }
    }
    return encoded.toString();
  }

  private static boolean isAlphanumeric(int c) {
    return c < 0x80 && Character.isLetterOrDigit(c);
  }
}
