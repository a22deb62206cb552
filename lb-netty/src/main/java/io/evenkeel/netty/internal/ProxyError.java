package io.evenkeel.netty.internal;

/** Why the proxy could not pass something on: an RFC 9209 error type, and the status for it. */
public enum ProxyError {
  BAD_REQUEST(400, "http_request_error"),
  NO_ROUTE(404, "destination_not_found"),
  REQUEST_TIMEOUT(408, "http_request_error"),
  TARGET_TOO_LONG(414, "http_request_error"),
  FIELDS_TOO_LARGE(431, "http_request_error"),
  NOT_IMPLEMENTED(501, "http_request_error"),
  VERSION_NOT_SUPPORTED(505, "http_request_error"),

  NO_UPSTREAM(503, "destination_unavailable"),
  OVERLOAD(503, "connection_limit_reached"),

  NAME_NOT_RESOLVED(502, "dns_error"),
  CONNECT_REFUSED(502, "connection_refused"),
  UNROUTABLE(502, "destination_ip_unroutable"),
  CONNECT_TIMEOUT(504, "connection_timeout"),
  CONNECTION_LOST(502, "connection_terminated"),
  RESPONSE_INCOMPLETE(502, "http_response_incomplete"),
  RESPONSE_MALFORMED(502, "http_protocol_error"),
  RESPONSE_TIMEOUT(504, "connection_read_timeout"),

  /** This process ran out of descriptors or ports. */
  OUT_OF_SOCKETS(503, "proxy_internal_error"),
  /** The host's own code threw. Not 500, which clients would blame on the application. */
  INTERNAL(502, "proxy_internal_error");

  private final int status;
  private final String type;

  ProxyError(int status, String type) {
    this.status = status;
    this.type = type;
  }

  public int status() {
    return status;
  }

  public String type() {
    return type;
  }
}
