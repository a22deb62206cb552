package io.evenkeel.core.internal;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes IP addresses as text, and never asks a resolver. */
public final class IpLiterals {
  private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
  private static final Pattern V4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

  /**
   * This pattern is stricter than the JDK, which accepts leading zeros in an IPv4 suffix and groups
   * of five digits.
   */
  private static final Pattern V6 =
      Pattern.compile("(\\p{XDigit}{0,4}:){2,8}(\\p{XDigit}{0,4}|" + V4 + ")(%[\\w.-]+)?");

  private IpLiterals() {}

  /** Parses an IP address written without brackets, or returns null if the text is not one. */
  public static @Nullable InetAddress parse(String text) {
    boolean v6 = V6.matcher(text).matches();
    if (!v6 && !V4.matcher(text).matches()) {
      return null;
    }
    try {
      // The brackets make the JDK reject a malformed literal instead of looking it up in DNS.
      return InetAddress.getAllByName(v6 ? "[" + text + "]" : text)[0];
    } catch (UnknownHostException malformed) {
      return null;
    }
  }

  /** Returns the address in its canonical form (RFC 5952), without brackets. */
  public static String format(InetAddress address) {
    String full = address.getHostAddress();
    if (address instanceof Inet4Address) {
      return full;
    }
    int percent = full.indexOf('%');
    String zone = percent < 0 ? "" : full.substring(percent);
    String groups = ":" + full.substring(0, full.length() - zone.length()) + ":";
    for (int zeros = 8; zeros >= 2; zeros--) {
      String run = ":" + "0:".repeat(zeros);
      int at = groups.indexOf(run);
      if (at >= 0) {
        String before = at == 0 ? "" : groups.substring(1, at);
        int rest = at + run.length();
        String after = rest == groups.length() ? "" : groups.substring(rest, groups.length() - 1);
        return before + "::" + after + zone;
      }
    }
    return full;
  }
}
