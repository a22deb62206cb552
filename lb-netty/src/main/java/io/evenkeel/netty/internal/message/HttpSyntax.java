package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.Locale;

/** Checks text that is to go into, or be compared with, an HTTP message. */
public final class HttpSyntax {
  private HttpSyntax() {}

  /** Parses a configured method. It is upper-cased, since people type {@code get} and mean GET. */
  public static HttpMethod method(String method) {
    return HttpMethod.valueOf(token("method", method).toUpperCase(Locale.ROOT));
  }

  public static String token(String what, String text) {
    if (text.isEmpty() || HttpHeaderValidationUtil.validateToken(text) >= 0) {
      throw new IllegalArgumentException(Text.quoted(text) + " is not a valid " + what);
    }
    return text;
  }

  /** Checks a configured header value, and returns it as the octets that go on the wire. */
  public static String headerValue(String value) {
    String octets = utf8Octets(value.strip());
    if (HttpHeaderValidationUtil.validateValidHeaderValue(octets) >= 0) {
      throw new IllegalArgumentException(Text.quoted(value) + " is not a valid header value");
    }
    return octets;
  }

  /** Checks a configured path, which goes on the wire unchanged. */
  public static String target(String what, String path) {
    if (!path.startsWith("/") || !path.chars().allMatch(c -> c > ' ' && c < 0x7f)) {
      throw new IllegalArgumentException(
          what
              + " must begin with / and have spaces and other characters percent-encoded, unlike "
              + Text.quoted(path));
    }
    return path;
  }

  public static String host(String host) {
    if (host.isEmpty() || !isHost(host)) {
      throw new IllegalArgumentException(Text.quoted(host) + " is not a valid host");
    }
    return host;
  }

  /** Whether the text is empty, or a host with an optional port (RFC 9110 7.2). */
  public static boolean isHost(CharSequence text) {
    int length = text.length();
    int at = length > 0 && text.charAt(0) == '[' ? endOfLiteral(text) : endOfName(text, 0);
    if (at > 0 && at < length && text.charAt(at) == ':') {
      do {
        at++;
      } while (at < length && text.charAt(at) >= '0' && text.charAt(at) <= '9');
    }
    return at == length;
  }

  /** The index after the closing bracket, or 0 unless the brackets hold an IPv6 address. */
  private static int endOfLiteral(CharSequence text) {
    int at = 0;
    do {
      at = endOfName(text, at + 1);
    } while (at < text.length() && text.charAt(at) == ':');
    return at < text.length()
            && text.charAt(at) == ']'
            && NetUtil.isValidIpV6Address(text.subSequence(0, at + 1))
        ? at + 1
        : 0;
  }

  private static int endOfName(CharSequence text, int start) {
    int at = start;
    while (at < text.length() && (isNameChar(text.charAt(at)) || isEscape(text, at))) {
      at++;
    }
    return at;
  }

  private static boolean isEscape(CharSequence text, int at) {
    return text.charAt(at) == '%'
        && at + 2 < text.length()
        && HexFormat.isHexDigit(text.charAt(at + 1))
        && HexFormat.isHexDigit(text.charAt(at + 2));
  }

  /** Checks a target that a filter has made. */
  public static String requestTarget(String target) {
    if (!isPath(target)) {
      throw new IllegalArgumentException(Text.quoted(target) + " is not a request target");
    }
    return target;
  }

  /** Whether the method says that sending a request twice does no harm (RFC 9110 9.2.2). */
  public static boolean isIdempotent(HttpMethod method) {
    return switch (method.name()) {
      case "GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE" -> true;
      default -> false;
    };
  }

  /** Whether the octets can stand as the target in a request line. */
  public static boolean isPath(String target) {
    for (int at = 0; at < target.length(); at++) {
      char c = target.charAt(at);
      if (c <= ' ' || c == 0x7f || c > 0xff) {
        return false;
      }
    }
    return target.startsWith("/");
  }

  /** The Host for a request that came without one. */
  public static String hostOf(Upstream upstream) {
    if (!(upstream.address() instanceof InetSocketAddress address)) {
      return "localhost";
    }
    String name = upstream.labels().get(Upstream.HOST_NAME);
    return name == null ? upstream.authority() : name + ":" + address.getPort();
  }

  /** The value of a Content-Length header, or -1 if it is not a decimal number that fits a long. */
  public static long contentLength(CharSequence text) {
    long length = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c < '0' || c > '9' || length > (Long.MAX_VALUE - 9) / 10) {
        return -1;
      }
      length = 10 * length + (c - '0');
    }
    return text.length() == 0 ? -1 : length;
  }

  /** The text's UTF-8 bytes, one char each: the form in which Netty gives targets and values. */
  public static String utf8Octets(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** The reverse of {@link #utf8Octets}. */
  public static String utf8Text(String octets) {
    return new String(octets.getBytes(ISO_8859_1), UTF_8);
  }

  /** RFC 3986's reg-name, less the comma, which some servers read as a list of hosts. */
  private static boolean isNameChar(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= '0' && c <= '9')
        || c == '.'
        || (c >= 'A' && c <= 'Z')
        || "-_~!$&'()*+;=".indexOf(c) >= 0;
  }
}
