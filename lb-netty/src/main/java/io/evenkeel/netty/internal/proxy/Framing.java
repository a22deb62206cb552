package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.message.HopByHop;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that say where a body ends, taken before the host's code runs and put back after. */
record Framing(@Nullable String length, @Nullable String coding, @Nullable String upgrade) {
  static Framing of(HttpHeaders fields) {
    return new Framing(
        fields.get(HttpHeaderNames.CONTENT_LENGTH),
        fields.get(HttpHeaderNames.TRANSFER_ENCODING),
        fields.get(HttpHeaderNames.UPGRADE));
  }

  void restore(HttpHeaders fields) {
    restore(fields, HttpHeaderNames.CONTENT_LENGTH, length);
    restore(fields, HttpHeaderNames.TRANSFER_ENCODING, coding);
    restore(fields, HttpHeaderNames.UPGRADE, upgrade);
    HopByHop.keepOnlyClose(fields);
  }

  private static void restore(HttpHeaders fields, AsciiString name, @Nullable String value) {
    if (value == null) {
      fields.remove(name);
    } else if (!fields.getAll(name).equals(List.of(value))) {
      fields.set(name, value);
    }
  }
}
