package io.evenkeel.netty.internal.message;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.LoadReport;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import org.jspecify.annotations.Nullable;

/** Takes the load reports of ORCA out of a response's headers or trailers. */
public final class Orca {
  private static final AsciiString HEADER = AsciiString.cached(LoadReport.HEADER);
  private static final AsciiString BINARY_HEADER = AsciiString.cached(LoadReport.HEADER + "-bin");

  private Orca() {}

  /** Removes the report, and returns it. Null if there is none, or it is malformed or too long. */
  public static @Nullable LoadReport take(HttpHeaders headers) {
    String value = headers.get(HEADER);
    String binary = headers.get(BINARY_HEADER);
    if (value == null && binary == null) {
      return null;
    }
    headers.remove(HEADER).remove(BINARY_HEADER);
    return LoadReport.parse(binary != null ? "BIN " + binary : requireNonNull(value)).orElse(null);
  }
}
