package io.evenkeel.core.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.internal.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and normalises addresses, without resolving names. */
final class Addresses {
  private static final int LONGEST_NAME = 253;
  private static final int LONGEST_SOCKET_PATH = 106;
  private static final Pattern LABEL = Pattern.compile("[a-zA-Z0-9_-]{1,63}");
  private static final Pattern NUMBER = Pattern.compile("[0-9]+");
  private static final Pattern NUMERIC_LABEL = Pattern.compile("[0-9]+|0[xX]\\p{XDigit}+");
  private static final Pattern PORT = Pattern.compile("[0-9]{1,5}");

  private Addresses() {}

  /**
   * Returns null unless the text names a Unix socket. "unix:80" is read as a host name and a port.
   */
  static @Nullable UnixDomainSocketAddress parseUnix(String text) {
    if (!text.startsWith("unix:") || NUMBER.matcher(text.substring(5)).matches()) {
      return null;
    }
    String path = text.substring(5);
    if (!path.startsWith("/")
        || !Text.printable(path).equals(path)
        || path.getBytes(UTF_8).length > LONGEST_SOCKET_PATH) {
      throw invalid(
          text,
          "a socket's path must be absolute, printable and at most "
              + LONGEST_SOCKET_PATH
              + " bytes");
    }
    Path normal;
    try {
      normal = Path.of(path).normalize();
    } catch (InvalidPathException unencodable) {
      throw invalid(text, "this locale cannot spell the socket's path");
    }
    if (!normal.toString().equals(normal.toString().strip())) {
      throw invalid(text, "a socket's path must not end in a space");
    }
    return UnixDomainSocketAddress.of(normal);
  }

  static InetSocketAddress parse(String text) {
    String authority = text.strip();
    if (authority.contains("/")) {
      throw invalid(text, "write host:port, without a scheme or a path");
    }
    int colon = authority.lastIndexOf(':');
    if (colon < 0 || authority.endsWith("]")) {
      throw invalid(text, "the port is missing; write host:port");
    }
    String host = authority.substring(0, colon);
    if (host.contains(":") && !host.startsWith("[")) {
      throw invalid(text, "write host:port, and an IPv6 address in brackets, as in [::1]:8080");
    }
    String port = authority.substring(colon + 1);
    if (!PORT.matcher(port).matches()) {
      throw invalid(text, "the port must be a number from 1 to 65535");
    }
    return of(host, Integer.parseInt(port));
  }

  static InetSocketAddress of(String host, int port) {
    String text = host + ":" + port;
    if (port < 1 || port > 65535) {
      throw invalid(text, "the port must be a number from 1 to 65535");
    }
    boolean bracketed = host.startsWith("[") && host.endsWith("]") && host.contains(":");
    InetAddress literal = IpLiterals.parse(bracketed ? host.substring(1, host.length() - 1) : host);
    if (literal != null) {
      return new InetSocketAddress(literal, port);
    }
    if (!isName(host)) {
      throw invalid(text, "the host is neither an IP address nor a host name");
    }
    return InetSocketAddress.createUnresolved(host.toLowerCase(Locale.ROOT), port);
  }

  static String authority(InetSocketAddress address) {
    String host =
        address.isUnresolved() ? address.getHostString() : IpLiterals.format(address.getAddress());
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }

  private static boolean isName(String host) {
    String name = host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    if (name.length() > LONGEST_NAME) {
      return false;
    }
    String[] labels = name.split("\\.", -1);
    // Resolvers disagree on forms such as 127.1 and 0x7f000001, so a name cannot end in a number.
    return Arrays.stream(labels).allMatch(LABEL.asMatchPredicate())
        && !NUMERIC_LABEL.matcher(labels[labels.length - 1]).matches();
  }

  private static IllegalArgumentException invalid(String text, String cause) {
    return new IllegalArgumentException(Text.quoted(text) + " is not an address: " + cause);
  }
}
