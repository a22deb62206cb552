package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpScheme;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.ReadOnlyHttp2Headers;
import io.netty.util.AsciiString;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Converts headers between Netty's HTTP/2 form and the HTTP/1 form that the exchange uses (RFC 9113
 * 8.2).
 */
public final class HeaderConversion {
  /** Marks a head that came over HTTP/2, where trailers may follow a body of known length. */
  public static final HttpVersion HTTP_2 = new HttpVersion("HTTP", 2, 0, true);

  private static final AsciiString[] NOT_IN_HTTP_2 =
      Stream.of(
              "connection",
              "host",
              "keep-alive",
              "proxy-connection",
              "transfer-encoding",
              "upgrade")
          .map(AsciiString::cached)
          .toArray(AsciiString[]::new);

  private HeaderConversion() {}

  /**
   * Copies all but the pseudo-headers, and joins the cookie headers into one. The decoder has
   * checked each name and value by the rules of HTTP/1 too.
   *
   * @throws IllegalArgumentException if there are too many headers, or one is malformed or could
   *     not be written as HTTP/1
   */
  public static void read(Http2Headers from, HttpHeaders to) {
    if (count(from) > HttpLimits.MOST_HEADERS) {
      throw new IllegalArgumentException("too many headers");
    }
    StringJoiner cookies = null;
    for (Map.Entry<CharSequence, CharSequence> header : from) {
      CharSequence name = header.getKey();
      if (HttpHeaderNames.COOKIE.contentEquals(name)) {
        if (!header.getValue().isEmpty()) {
          cookies = (cookies == null ? new StringJoiner("; ") : cookies).add(header.getValue());
        }
      } else if (!Http2Headers.PseudoHeaderName.hasPseudoHeaderFormat(name)) {
        Headers.addUnchecked(to, name, header.getValue());
      }
    }
    if (cookies != null) {
      Headers.addUnchecked(to, HttpHeaderNames.COOKIE, cookies.toString());
    }
  }

  /**
   * The number of headers to compare with the limit. Pseudo-headers are subtracted only when they
   * could matter, so a count within the limit may include them.
   */
  static int count(Http2Headers headers) {
    int count = headers.size();
    if (count > HttpLimits.MOST_HEADERS) {
      for (Http2Headers.PseudoHeaderName pseudo : Http2Headers.PseudoHeaderName.values()) {
        count -= headers.contains(pseudo.value()) ? 1 : 0;
      }
    }
    return count;
  }

  /** Removes spaces and tabs. {@code AsciiString.trim} would also remove octets over 127. */
  static CharSequence trim(CharSequence value) {
    int start = 0;
    int end = value.length();
    while (start < end && isBlank(value.charAt(start))) {
      start++;
    }
    while (start < end && isBlank(value.charAt(end - 1))) {
      end--;
    }
    return end - start == value.length() ? value : value.subSequence(start, end);
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t';
  }

  /** Converts trailers, and drops those that would change the message's framing. */
  static HttpHeaders readTrailers(Http2Headers from) {
    HttpHeaders trailers = DefaultHttpHeadersFactory.trailersFactory().newHeaders();
    from.remove(HttpHeaderNames.CONTENT_LENGTH);
    from.remove(HttpHeaderNames.TRAILER);
    read(from, trailers);
    return trailers;
  }

  /** The size of the head as HTTP/2 counts it (RFC 9113 6.5.2), or a little more. */
  public static int sizeOf(HttpRequest head) {
    long size = 200L + head.uri().length() + 32L * head.headers().size();
    return (int) Math.min(size + Headers.textLength(head.headers()), Integer.MAX_VALUE);
  }

  static Http2Headers writeRequest(HttpRequest head, HttpScheme scheme, String authority) {
    return ReadOnlyHttp2Headers.clientHeaders(
        false,
        head.method().asciiName(),
        AsciiString.of(head.uri()),
        scheme.name(),
        AsciiString.of(authority),
        write(head.headers()));
  }

  static Http2Headers writeResponse(HttpResponse head) {
    return ReadOnlyHttp2Headers.serverHeaders(
        false, head.status().codeAsText(), write(head.headers()));
  }

  static Http2Headers writeTrailers(HttpHeaders trailers) {
    return ReadOnlyHttp2Headers.trailers(false, write(trailers));
  }

  /** Names and values in turn, without the headers that HTTP/2 forbids. */
  private static AsciiString[] write(HttpHeaders from) {
    AsciiString[] pairs = Headers.lowerCasePairs(from);
    int kept = 0;
    for (int index = 0; index < pairs.length; index += 2) {
      AsciiString name = pairs[index];
      AsciiString value = AsciiString.of(trim(pairs[index + 1]));
      if (isAllowed(name, value)) {
        pairs[kept++] = name;
        pairs[kept++] = value;
      }
    }
    return kept == pairs.length ? pairs : Arrays.copyOf(pairs, kept);
  }

  private static boolean isAllowed(AsciiString name, AsciiString value) {
    for (AsciiString forbidden : NOT_IN_HTTP_2) {
      if (forbidden.contentEquals(name)) {
        return false;
      }
    }
    return !HttpHeaderNames.TE.contentEquals(name)
        || HttpHeaderValues.TRAILERS.contentEqualsIgnoreCase(value);
  }
}
