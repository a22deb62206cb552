package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.message.HopByHop;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The headers that say where a body ends. They are saved before the application's code runs and
 * restored afterwards, so that a filter cannot break the framing.
 */
record Framing(@Nullable String length, @Nullable String coding, @Nullable String upgrade) {
  static Framing of(HttpHeaders headers) {
    return new Framing(
        headers.get(HttpHeaderNames.CONTENT_LENGTH),
        headers.get(HttpHeaderNames.TRANSFER_ENCODING),
        headers.get(HttpHeaderNames.UPGRADE));
  }

  void restore(HttpHeaders headers) {
    restore(headers, HttpHeaderNames.CONTENT_LENGTH, length);
    restore(headers, HttpHeaderNames.TRANSFER_ENCODING, coding);
    restore(headers, HttpHeaderNames.UPGRADE, upgrade);
    HopByHop.keepOnlyClose(headers);
  }

  private static void restore(HttpHeaders headers, AsciiString name, @Nullable String value) {
    if (value == null) {
      headers.remove(name);
    } else if (!headers.getAll(name).equals(List.of(value))) {
      headers.set(name, value);
    }
  }
}
