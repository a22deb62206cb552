package io.evenkeel.netty.http.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;

/**
 * The whole body of a request or a response, as it was sent: a {@code Content-Encoding} is not
 * undone. The library implements it. Use it only within the callback that is given it, which runs
 * on the client's event loop.
 */
public interface Body {
  /** A copy of the bytes. */
  byte[] bytes();

  /** The bytes, read as UTF-8. */
  default String text() {
    return new String(bytes(), UTF_8);
  }

  /**
   * Replaces the bytes. If they differ, the message loses its digest headers, and a response's
   * {@code ETag} becomes weak. The proxy sets the length.
   */
  void set(byte[] bytes);

  /** Replaces the bytes by this text in UTF-8. */
  default void setText(String text) {
    set(text.getBytes(UTF_8));
  }

  /** The trailers, which may be changed. */
  HttpHeaders trailers();
}
