package io.evenkeel.netty.http.exchange;

import io.netty.handler.codec.http.HttpHeaders;

/**
 * The whole body of a request or a response, as it was sent: a request's {@code Content-Encoding}
 * is not undone. The library implements it. Use it only within the callback that is given it, which
 * runs on the client's event loop.
 */
public interface Body {
  /** A copy of the bytes. */
  byte[] bytes();

  /** The bytes as text, in the charset that {@code Content-Type} names, or else UTF-8. */
  String text();

  /**
   * Replaces the bytes. If they differ, the message loses its digest headers, and a response's
   * {@code ETag} becomes weak. The proxy sets the length.
   */
  void set(byte[] bytes);

  /** Replaces the bytes by this text, in the same charset. */
  void setText(String text);

  /** The trailers, which may be changed. */
  HttpHeaders trailers();
}
