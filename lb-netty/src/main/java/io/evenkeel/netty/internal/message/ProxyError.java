package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.util.Locale;

/** Why the proxy could not pass something on: an RFC 9209 error type, and the status for it. */
public enum ProxyError {
  BAD_REQUEST(400, "http_request_error"),
  UNAUTHORIZED(401, "http_request_denied"),
  FORBIDDEN(403, "http_request_denied"),
  /** A filter refused the request with a status below 500 that has no word of its own. */
  REFUSED(403, "http_request_denied"),
  NO_ROUTE(404, "destination_not_found"),
  REQUEST_TIMEOUT(408, "http_request_error"),
  BODY_TOO_LARGE(413, "http_request_error"),
  TARGET_TOO_LONG(414, "http_request_error"),
  RATE_LIMITED(429, "http_request_denied"),
  FIELDS_TOO_LARGE(431, "http_request_error"),
  NOT_IMPLEMENTED(501, "http_request_error"),
  VERSION_NOT_SUPPORTED(505, "http_request_error"),

  NO_UPSTREAM(503, "destination_unavailable"),
  OVERLOAD(503, "connection_limit_reached"),

  NAME_NOT_RESOLVED(502, "dns_error"),
  CONNECT_REFUSED(502, "connection_refused"),
  UNROUTABLE(502, "destination_ip_unroutable"),
  CONNECT_TIMEOUT(504, "connection_timeout"),
  TLS_UNTRUSTED(502, "tls_certificate_error"),
  TLS_FAILED(502, "tls_protocol_error"),
  /** An HTTP/2 upstream refused the stream, or went away before it. */
  NOT_PROCESSED(502, "connection_terminated"),
  STREAM_CANCELLED(502, "http_response_incomplete"),
  DEADLINE_PASSED(504, "http_response_timeout"),
  CONNECTION_LOST(502, "connection_terminated"),
  RESPONSE_INCOMPLETE(502, "http_response_incomplete"),
  RESPONSE_MALFORMED(502, "http_protocol_error"),
  RESPONSE_TIMEOUT(504, "connection_read_timeout"),
  RESPONSE_TOO_LARGE(502, "http_response_body_size"),
  UPGRADE_FAILED(502, "http_upgrade_failed"),
  LOOP(502, "proxy_loop_detected"),

  /** The upstream was drained past its deadline, or turned unhealthy. */
  EVICTED(502, "destination_unavailable"),
  /** A filter could not decide, as when a service that it asks is down. */
  FILTER_FAILED(503, "proxy_internal_error"),
  FILTER_TIMEOUT(504, "proxy_internal_error", "a filter took too long"),
  /** This process ran out of descriptors or ports. */
  OUT_OF_SOCKETS(503, "proxy_internal_error", "the proxy is out of sockets"),
  /** The memory budget ran short. */
  OUT_OF_MEMORY(503, "proxy_internal_error", "the proxy is short of memory"),
  /**
   * The application's code threw. The status is not 500, which clients would blame on the upstream.
   */
  INTERNAL(502, "proxy_internal_error"),

  // These two are only ever logged, because no client is left to read a response.
  CANCELLED(502, "connection_terminated"),
  IDLE_TIMEOUT(504, "connection_read_timeout");

  public static final AsciiString PROXY_STATUS = AsciiString.cached("proxy-status");

  private final int status;
  private final String type;

  /** What to say when the caller gives no detail, for a type that does not name the cause. */
  private final String usualDetail;

  ProxyError(int status, String type) {
    this(status, type, "");
  }

  ProxyError(int status, String type, String usualDetail) {
    this.usualDetail = usualDetail;
    this.status = status;
    this.type = type;
  }

  /** The error for a request that a filter refuses with this status. */
  public static ProxyError ofRefusal(int status) {
    return switch (status) {
      case 400 -> BAD_REQUEST;
      case 401 -> UNAUTHORIZED;
      case 403 -> FORBIDDEN;
      case 413 -> BODY_TOO_LARGE;
      case 429 -> RATE_LIMITED;
      default -> status < 500 ? REFUSED : FILTER_FAILED;
    };
  }

  public int status() {
    return status;
  }

  /** Whether the request itself was unacceptable, so that what follows it cannot be trusted. */
  public boolean isClientsFault() {
    return type.equals("http_request_error");
  }

  /** The word for the access log. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The value for Proxy-Status. The detail may be empty. */
  public String proxyStatus(String detail) {
    String quotable = detail.replaceAll("[^ !#-\\[\\]-~]", "?");
    return "evenkeel; error=" + type + (detail.isEmpty() ? "" : "; details=\"" + quotable + "\"");
  }

  /** The given detail, or if that is empty the usual one, which may be empty too. */
  public String detail(String given) {
    return given.isEmpty() ? usualDetail : given;
  }

  /** An error response that names the cause, and never an address. The caller releases it. */
  public FullHttpResponse response(String given) {
    return response(HttpResponseStatus.valueOf(status), given);
  }

  public FullHttpResponse response(HttpResponseStatus code, String given) {
    String detail = detail(given);
    byte[] text = (code + (detail.isEmpty() ? "" : ": " + detail) + "\n").getBytes(UTF_8);
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, code, Unpooled.wrappedBuffer(text));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
        .set(PROXY_STATUS, proxyStatus(detail));
    if (this == OVERLOAD) {
      response.headers().setInt(HttpHeaderNames.RETRY_AFTER, 1);
    }
    return response;
  }
}
