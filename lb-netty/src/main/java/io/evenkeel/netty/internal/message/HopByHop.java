package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The headers that describe one connection, and so stop at the proxy (RFC 9110 7.6.1). */
public final class HopByHop {
  public static final AsciiString KEEP_ALIVE = AsciiString.cached("keep-alive");
  private static final AsciiString PROXY_CONNECTION = AsciiString.cached("proxy-connection");

  private HopByHop() {}

  /** Removes the hop-by-hop headers, except Transfer-Encoding, which the framing depends on. */
  public static void strip(HttpHeaders headers) {
    removeAll(headers, namedByConnection(headers));
    headers
        .remove(HttpHeaderNames.CONNECTION)
        .remove(KEEP_ALIVE)
        .remove(PROXY_CONNECTION)
        .remove(HttpHeaderNames.TE)
        .remove(HttpHeaderNames.UPGRADE);
  }

  /** The other headers, and trailers, that Connection declares to be hop-by-hop. */
  public static Set<String> namedByConnection(HttpHeaders headers) {
    if (!namesOtherHeaders(headers)) {
      return Set.of();
    }
    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    named.addAll(tokens(headers, HttpHeaderNames.CONNECTION));
    named.removeIf(HopByHop::isProtected);
    return named;
  }

  public static void removeAll(HttpHeaders headers, Set<String> named) {
    if (!named.isEmpty()) {
      Headers.removeIf(headers, name -> named.contains(name.toString()));
    }
  }

  /** Replaces whatever the application wrote into Connection by {@code close}, or by nothing. */
  public static void keepOnlyClose(HttpHeaders headers) {
    if (asksToClose(headers)) {
      headers.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    } else {
      headers.remove(HttpHeaderNames.CONNECTION);
    }
  }

  public static boolean asksToClose(HttpHeaders headers) {
    return headers.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE, true);
  }

  private static boolean namesOtherHeaders(HttpHeaders headers) {
    int lines = Headers.count(headers, HttpHeaderNames.CONNECTION);
    if (lines != 1) {
      return lines > 1;
    }
    return headers.contains(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE, true)
        ? headers.contains(HttpHeaderValues.CLOSE)
        : !headers.contains(HttpHeaderNames.CONNECTION, KEEP_ALIVE, true);
  }

  /** The members of a comma-separated header, over all its lines. */
  public static List<String> tokens(HttpHeaders headers, AsciiString name) {
    List<String> tokens = new ArrayList<>(2);
    for (String line : headers.getAll(name)) {
      for (int start = 0; start < line.length(); ) {
        int comma = line.indexOf(',', start);
        int end = comma < 0 ? line.length() : comma;
        String token = line.substring(start, end).trim();
        if (!token.isEmpty()) {
          tokens.add(token);
        }
        start = end + 1;
      }
    }
    return tokens;
  }

  /** Whether Transfer-Encoding is just {@code chunked}, the one coding that the proxy knows. */
  public static boolean isOnlyChunked(HttpHeaders headers) {
    List<String> codings = tokens(headers, HttpHeaderNames.TRANSFER_ENCODING);
    return codings.size() == 1 && HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(codings.get(0));
  }

  /**
   * Whether Connection may not remove this header. Without its framing headers, a body would look
   * like the next message; without Host, the request could not be routed.
   */
  private static boolean isProtected(String name) {
    return HttpHeaderNames.CONTENT_LENGTH.contentEqualsIgnoreCase(name)
        || HttpHeaderNames.TRANSFER_ENCODING.contentEqualsIgnoreCase(name)
        || HttpHeaderNames.HOST.contentEqualsIgnoreCase(name);
  }
}
