package io.evenkeel.netty.internal.http1;

import static java.util.stream.Collectors.joining;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks a request's head and puts it in the form in which it is forwarded. The checks do not rely
 * on the decoder's, since an application's own decoder may be lenient.
 */
final class RequestHeads {
  private static final Pattern ABSOLUTE_FORM = Pattern.compile("(?i)https?://([^/?]+)");

  private static final Pattern CARRIES_HTTP = Pattern.compile("(?is)h2c?(/.*)?|HTTP/.*|TLS/.*");

  private RequestHeads() {}

  /** Checks and normalises the head. Returns the length of the body, or -1 if it is chunked. */
  static long prepare(HttpRequest request) throws Refusal {
    checkDecoded(request.decoderResult());
    HttpVersion version = request.protocolVersion();
    if (version.majorVersion() != 1 || !version.protocolName().equals("HTTP")) {
      throw new Refusal(ProxyError.VERSION_NOT_SUPPORTED, "the version is not HTTP/1.x");
    }
    if (request.method().equals(HttpMethod.CONNECT)) {
      throw new Refusal(ProxyError.NOT_IMPLEMENTED, "CONNECT is not supported");
    }
    boolean http10 = version.minorVersion() == 0;
    HttpHeaders headers = request.headers();
    HttpLimits.checkHeaderCount(headers.size());
    long length = bodyLength(headers, http10);
    checkHost(headers, http10);
    useOriginForm(request);

    boolean takesTrailers =
        !http10 && headers.containsValue(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS, true);
    String upgrade = http10 || length != 0 ? "" : offeredUpgrade(headers);
    HopByHop.strip(headers);
    if (takesTrailers) {
      headers.set(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS);
    }
    if (!upgrade.isEmpty()) {
      headers.set(HttpHeaderNames.UPGRADE, upgrade);
    }
    if (http10) {
      headers.remove(HttpHeaderNames.EXPECT); // RFC 9110 10.1.1
    }
    request.setProtocolVersion(HttpVersion.HTTP_1_1);
    return length;
  }

  private static void checkDecoded(DecoderResult result) throws Refusal {
    if (result.cause() instanceof TooLongHttpLineException) {
      throw new Refusal(ProxyError.TARGET_TOO_LONG, "the request line is too long");
    }
    if (result.cause() instanceof TooLongHttpHeaderException) {
      throw new Refusal(ProxyError.FIELDS_TOO_LARGE, "the headers are too large or too many");
    }
    if (result.isFailure()) {
      throw Refusal.badRequest("the head is malformed or its framing is ambiguous");
    }
  }

  private static long bodyLength(HttpHeaders headers, boolean http10) throws Refusal {
    if (headers.contains(HttpHeaderNames.SEC_WEBSOCKET_KEY1)) {
      // Netty reads an unannounced body after this draft handshake; an upstream would not.
      throw Refusal.badRequest("the WebSocket handshake is obsolete");
    }
    boolean counted = headers.contains(HttpHeaderNames.CONTENT_LENGTH);
    if (headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
      if (counted || http10) {
        throw Refusal.badRequest("the framing is ambiguous");
      }
      if (!HopByHop.isOnlyChunked(headers)) {
        throw endsInChunksOnce(HopByHop.tokens(headers, HttpHeaderNames.TRANSFER_ENCODING))
            ? new Refusal(ProxyError.NOT_IMPLEMENTED, "the only transfer coding known is chunked")
            : Refusal.badRequest("the framing is ambiguous");
      }
      headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
      return -1;
    }
    if (!counted) {
      return 0;
    }
    boolean single = Headers.count(headers, HttpHeaderNames.CONTENT_LENGTH) == 1;
    long length =
        single ? HttpSyntax.contentLength(headers.get(HttpHeaderNames.CONTENT_LENGTH)) : -1;
    if (length < 0) {
      throw Refusal.badRequest("Content-Length is not one number");
    }
    return length;
  }

  /**
   * Whether chunked is the last coding and occurs once. Otherwise the body has no known end (RFC
   * 9112 6.3), or is chunked twice (6.1).
   */
  private static boolean endsInChunksOnce(List<String> codings) {
    return codings.stream().dropWhile(coding -> !coding.equalsIgnoreCase("chunked")).count() == 1;
  }

  private static void checkHost(HttpHeaders headers, boolean http10) throws Refusal {
    int hosts = Headers.count(headers, HttpHeaderNames.HOST);
    if (hosts == 0 ? !http10 : hosts > 1 || !HttpSyntax.isHost(headers.get(HttpHeaderNames.HOST))) {
      throw Refusal.badRequest("the request needs exactly one valid Host");
    }
  }

  /**
   * Turns an absolute target into a path. Its host overrides Host (RFC 9112 3.2.2), both for
   * routing and for the upstream.
   */
  private static void useOriginForm(HttpRequest request) throws Refusal {
    String target = request.uri();
    if (target.startsWith("/")
        || (target.equals("*") && request.method().equals(HttpMethod.OPTIONS))) {
      return;
    }
    Matcher absolute = ABSOLUTE_FORM.matcher(target);
    if (!absolute.lookingAt() || !HttpSyntax.isHost(absolute.group(1))) {
      throw Refusal.badRequest("the target is neither a path nor an http URI");
    }
    String rest = target.substring(absolute.end());
    request.headers().set(HttpHeaderNames.HOST, absolute.group(1));
    boolean wholeServer =
        rest.isEmpty() && request.method().equals(HttpMethod.OPTIONS); // RFC 9112 3.2.4
    request.setUri(wholeServer ? "*" : rest.startsWith("/") ? rest : "/" + rest);
  }

  /**
   * The protocols that the client offers to upgrade to, less those that can carry HTTP. A tunnel in
   * one of those would take requests past every route and check.
   */
  private static String offeredUpgrade(HttpHeaders headers) {
    if (!headers.contains(HttpHeaderNames.UPGRADE)
        || !headers.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true)) {
      return "";
    }
    return HopByHop.tokens(headers, HttpHeaderNames.UPGRADE).stream()
        .filter(protocol -> !CARRIES_HTTP.matcher(protocol).matches())
        .collect(joining(", "));
  }
}
