package io.evenkeel.netty.dns;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;

/** Checks and normalises DNS names and the addresses of name servers. */
final class Names {
  private static final int DNS_PORT = 53;

  private Names() {}

  static boolean isValid(String name) {
    try {
      return Upstream.of(name, DNS_PORT).address() instanceof InetSocketAddress address
          && address.isUnresolved();
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  static String checked(String name) {
    if (!isValid(name)) {
      throw new IllegalArgumentException(Text.quoted(name) + " is not a DNS name");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  /** Returns the name in lower case, without a final dot. */
  static String canonical(String name) {
    return (name.endsWith(".") ? name.substring(0, name.length() - 1) : name)
        .toLowerCase(Locale.ROOT);
  }

  static InetSocketAddress server(String text) {
    InetAddress bare = IpLiterals.parse(text);
    if (bare != null) {
      return new InetSocketAddress(bare, DNS_PORT);
    }
    String authority = text.contains(":") && !text.endsWith("]") ? text : text + ":" + DNS_PORT;
    if (Upstream.of(authority).address() instanceof InetSocketAddress server
        && !server.isUnresolved()) {
      return server;
    }
    throw new IllegalArgumentException(
        "a name server must be an IP address, not " + Text.quoted(text));
  }
}
