package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** Reads the headers or the trailers of one response, and repairs the flaws that servers have. */
final class HeaderSection {
  private final HttpHeaders headers = DefaultHttpHeadersFactory.headersFactory().newHeaders();
  private final StringBuilder value = new StringBuilder();

  /** The header whose value is being read. Null if there is none, or it is to be dropped. */
  private @Nullable String name;

  private int count;
  private int size;

  /** Reads what has come, and returns the headers if that includes the empty line after them. */
  @Nullable HttpHeaders read(LineReader lines, ByteBuf in) throws MalformedResponseException {
    for (String line; (line = lines.next(in, HttpLimits.LARGEST_HEADER_BLOCK - size)) != null; ) {
      size += line.length();
      if (line.isEmpty()) {
        endHeader();
        return headers;
      }
      if (isBlank(line.charAt(0))) {
        value.append(' ').append(line.trim()); // a folded line (RFC 9112 5.2)
      } else {
        endHeader();
        beginHeader(line);
      }
    }
    return null;
  }

  /** About how much memory the lines so far take. */
  long footprint() {
    return (long) count * Headers.OVERHEAD + size + value.capacity();
  }

  private void beginHeader(String line) throws MalformedResponseException {
    if (++count > HttpLimits.MOST_HEADERS) {
      throw new MalformedResponseException("there are too many headers");
    }
    // Blanks before the colon must go (RFC 9112 5.1). Any other flaw leaves the name unknown.
    int colon = line.indexOf(':');
    int end = Math.max(colon, 0);
    while (end > 0 && isBlank(line.charAt(end - 1))) {
      end--;
    }
    String given = line.substring(0, end);
    name = end > 0 && HttpHeaderValidationUtil.validateToken(given) < 0 ? given : null;
    value.append(line.substring(colon + 1).trim());
  }

  private void endHeader() {
    if (name != null) {
      headers.add(name, withoutControls(value));
    }
    name = null;
    value.setLength(0);
  }

  /** Replaces control characters with spaces, since HTTP/2 clients and Netty refuse them. */
  static String withoutControls(StringBuilder text) {
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if ((c < ' ' && c != '\t') || c == 0x7f) {
        text.setCharAt(at, ' ');
      }
    }
    return text.toString().trim();
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t';
  }
}
