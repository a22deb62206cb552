package io.evenkeel.netty.internal.message;

import io.evenkeel.core.internal.Text;
import java.util.Locale;

/** A host name to match, or with {@code subdomains} the dotted suffix of those to match. */
public record HostPattern(String name, boolean subdomains) {
  public static HostPattern parse(String pattern) {
    boolean subdomains = pattern.startsWith("*.");
    String host = subdomains ? pattern.substring(1) : pattern;
    if (host.contains("*")) {
      throw new IllegalArgumentException(
          Text.quoted(pattern) + " may have a * only as its first label, as in *.api.test");
    }
    if (HttpSyntax.host(host).lastIndexOf(':') > host.lastIndexOf(']')) {
      throw new IllegalArgumentException(
          "routes ignore the port, so leave it out of " + Text.quoted(pattern));
    }
    return new HostPattern(nameOf(host), subdomains);
  }

  /** Normalises a Host header for matching: lower case, without a port or a final dot. */
  public static String nameOf(String host) {
    int colon = host.lastIndexOf(':');
    int end = colon > host.lastIndexOf(']') ? colon : host.length();
    if (end > 0 && host.charAt(end - 1) == '.') {
      end--;
    }
    return host.substring(0, end).toLowerCase(Locale.ROOT);
  }

  public boolean matches(String hostName) {
    return subdomains
        ? hostName.length() > name.length() && hostName.endsWith(name)
        : hostName.equals(name);
  }
}
