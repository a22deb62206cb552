package io.evenkeel.netty.http.exchange;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Optional;

/**
 * An error response that the proxy is about to send. The library implements it. Use it only within
 * the {@code ErrorHandler}, which runs on the client's event loop.
 */
public interface ErrorResponse {
  /** From 400 to 599. */
  HttpResponseStatus status();

  /** Replaces the status by another from 400 to 599. */
  void setStatus(HttpResponseStatus status);

  /** The access log's word for what went wrong, such as {@code no_upstream}. */
  String cause();

  /** A phrase that says more, or nothing. The proxy's own never names an address. */
  String detail();

  /** The request, unless it was refused as unreadable. */
  Optional<Exchange> exchange();

  /** The headers, which may be changed. The filters' response callbacks run afterwards. */
  HttpHeaders headers();

  /** Replaces the body by this text in UTF-8. */
  void setBody(String contentType, String text);
}
