package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The headers that say where a body ends. They are saved before the application's code runs and
 * restored afterwards, so that a filter cannot break the framing.
 */
public record Framing(@Nullable String length, @Nullable String coding, @Nullable String upgrade) {
  /** For a body whose length is not known at its start, or that has trailers. */
  public static final Framing CHUNKED = new Framing(null, "chunked", null);

  public static Framing of(HttpHeaders headers) {
    return new Framing(
        headers.get(HttpHeaderNames.CONTENT_LENGTH),
        headers.get(HttpHeaderNames.TRANSFER_ENCODING),
        headers.get(HttpHeaderNames.UPGRADE));
  }

  /** For a body that is all at hand. */
  public static Framing ofWhole(LastHttpContent body) {
    return body.trailingHeaders().isEmpty()
        ? new Framing(Integer.toString(body.content().readableBytes()), null, null)
        : CHUNKED;
  }

  /** The length that the head states, or 0 if it states none. */
  public long announced() {
    return length == null ? 0 : HttpSyntax.contentLength(length);
  }

  /** Whether a request with this framing has a body. */
  public boolean announcesBody() {
    return coding != null || announced() > 0;
  }

  public void restore(HttpHeaders headers) {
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
