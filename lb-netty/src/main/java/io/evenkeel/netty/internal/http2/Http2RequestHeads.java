package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks an HTTP/2 request's head and puts it in the form in which it is forwarded (RFC 9113 8.3).
 */
final class Http2RequestHeads {
  private Http2RequestHeads() {}

  /** Whether it has the pseudo-headers without which it is no request at all (RFC 9113 8.3.1). */
  static boolean isComplete(Http2Headers headers) {
    return headers.method() != null
        && ((headers.scheme() != null && headers.path() != null)
            || AsciiString.contentEquals("CONNECT", headers.method()));
  }

  static HttpRequest prepare(Http2Headers headers, boolean hasBody) throws Refusal {
    String method = Objects.toString(headers.method(), "");
    String target = Objects.toString(headers.path(), "");
    if (method.equals("CONNECT")) {
      throw new Refusal(ProxyError.NOT_IMPLEMENTED, "CONNECT is not supported");
    }
    if (target.length() > HttpLimits.LONGEST_LINE) {
      throw new Refusal(ProxyError.TARGET_TOO_LONG, "the path is too long");
    }
    if (headers.contains(Http2Headers.PseudoHeaderName.PROTOCOL.value())) {
      throw Refusal.badRequest("only CONNECT may name a protocol");
    }
    if (!isHttp(headers.scheme())
        || !(HttpSyntax.isPath(target) || (target.equals("*") && method.equals("OPTIONS")))) {
      throw Refusal.badRequest("the request needs an http scheme and a valid path");
    }
    HttpLimits.checkHeaderCount(HeaderConversion.count(headers));
    HttpRequest request;
    try {
      request =
          new DefaultHttpRequest(
              HeaderConversion.HTTP_2,
              HttpMethod.valueOf(HttpSyntax.token("method", method)),
              target,
              Headers.forCount(headers.size()));
      Headers.addUnchecked(request.headers(), HttpHeaderNames.HOST, host(headers));
      headers.remove(HttpHeaderNames.HOST);
      HeaderConversion.read(headers, request.headers());
    } catch (IllegalArgumentException unwritable) {
      throw Refusal.badRequest("the head is malformed");
    }
    frame(request.headers(), hasBody);
    return request;
  }

  private static boolean isHttp(@Nullable CharSequence scheme) {
    return AsciiString.contentEqualsIgnoreCase("http", scheme)
        || AsciiString.contentEqualsIgnoreCase("https", scheme);
  }

  private static CharSequence host(Http2Headers headers) throws Refusal {
    List<CharSequence> hosts = headers.getAll(HttpHeaderNames.HOST);
    CharSequence host =
        headers.authority() != null ? headers.authority() : hosts.isEmpty() ? "" : hosts.get(0);
    String usualPort =
        AsciiString.contentEqualsIgnoreCase("http", headers.scheme()) ? ":80" : ":443";
    if (host.isEmpty() || !HttpSyntax.isHost(host) || !areOneAuthority(host, hosts, usualPort)) {
      throw Refusal.badRequest("the request needs exactly one valid authority");
    }
    return host;
  }

  /**
   * Whether all the values name one authority. Case, an empty port and the scheme's default port
   * make no difference (RFC 9113 8.3.1).
   */
  private static boolean areOneAuthority(
      CharSequence first, List<CharSequence> others, String usualPort) {
    if (others.isEmpty()) {
      return true;
    }
    String wanted = withoutPort(first.toString(), usualPort);
    return others.stream()
        .allMatch(
            other ->
                AsciiString.contentEqualsIgnoreCase(
                    wanted, withoutPort(other.toString(), usualPort)));
  }

  private static String withoutPort(String authority, String port) {
    boolean implied = authority.endsWith(port) || authority.endsWith(":");
    return implied ? authority.substring(0, authority.lastIndexOf(':')) : authority;
  }

  /**
   * Sets the HTTP/1 framing headers. Content-Length can be trusted, since Netty checks the DATA
   * frames against it, but announced trailers need a chunked body.
   */
  private static void frame(HttpHeaders headers, boolean hasBody) throws Refusal {
    if (headers.contains(HttpHeaderNames.SEC_WEBSOCKET_KEY1)) {
      throw Refusal.badRequest("the WebSocket handshake is obsolete");
    }
    if (hasBody
        && (!headers.contains(HttpHeaderNames.CONTENT_LENGTH)
            || headers.contains(HttpHeaderNames.TRAILER))) {
      headers.remove(HttpHeaderNames.CONTENT_LENGTH);
      headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
    }
  }
}
