package io.evenkeel.netty.internal.message;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Operations on any {@link HttpHeaders}, with a fast path for {@link IndexedHeaders}. */
public final class Headers {
  /** About what a header costs in Netty's map of them, beyond its name and value. */
  public static final int OVERHEAD = 128;

  private Headers() {}

  /** About how much memory a request's head takes. */
  public static long footprint(HttpRequest head) {
    return head.uri().length() + footprint(head.headers());
  }

  public static long footprint(HttpHeaders headers) {
    if (headers instanceof IndexedHeaders indexed) {
      return indexed.lines().capacity();
    }
    return (long) OVERHEAD * headers.size() + textLength(headers);
  }

  /** The length of all names and values together. */
  public static long textLength(HttpHeaders headers) {
    if (headers instanceof IndexedHeaders indexed) {
      return indexed.lines().textLength();
    }
    long length = 0;
    for (var each = headers.iteratorCharSequence(); each.hasNext(); ) {
      var header = each.next();
      length += header.getKey().length() + header.getValue().length();
    }
    return length;
  }

  /**
   * Empty headers with room for about so many, on the fast path unless they are too many for it.
   */
  public static HttpHeaders forCount(int count) {
    if (count > HeaderLines.MOST_LINES) {
      return DefaultHttpHeadersFactory.headersFactory().newHeaders();
    }
    return new IndexedHeaders(HeaderLinesPool.take(), true).clear();
  }

  /** Each header's name in lower case, followed by its value. */
  public static AsciiString[] lowerCasePairs(HttpHeaders headers) {
    AsciiString[] pairs = new AsciiString[2 * headers.size()];
    if (headers instanceof IndexedHeaders indexed) {
      for (int line = 0; line < headers.size(); line++) {
        pairs[2 * line] = indexed.lines().lowerCaseName(line);
        pairs[2 * line + 1] = indexed.lines().valueOctets(line);
      }
      return pairs;
    }
    int index = 0;
    for (var each = headers.iteratorCharSequence(); each.hasNext(); ) {
      var header = each.next();
      pairs[index++] = AsciiString.of(header.getKey()).toLowerCase();
      pairs[index++] = AsciiString.of(header.getValue());
    }
    return pairs;
  }

  /** The same head, with headers of its own. */
  public static HttpRequest copyOf(HttpRequest head) {
    return new DefaultHttpRequest(
        head.protocolVersion(), head.method(), head.uri(), head.headers().copy());
  }

  /** How many lines have this name. */
  public static int count(HttpHeaders headers, AsciiString name) {
    if (!(headers instanceof IndexedHeaders indexed)) {
      return headers.contains(name) ? headers.getAll(name).size() : 0;
    }
    int count = 0;
    for (int line = -1; (line = indexed.lines().find(name, line + 1)) >= 0; ) {
      count++;
    }
    return count;
  }

  /** Adds a header that is known to be valid, so the fast path need not validate it. */
  public static void addUnchecked(HttpHeaders headers, CharSequence name, CharSequence value) {
    if (headers instanceof IndexedHeaders indexed) {
      indexed.append(name, value);
    } else {
      headers.add(name, value);
    }
  }

  /**
   * Removes the headers whose names match. The predicate must not keep the name, which may be a
   * reused view.
   */
  public static void removeIf(HttpHeaders headers, Predicate<CharSequence> unwanted) {
    if (headers instanceof IndexedHeaders indexed) {
      HeaderLines lines = indexed.lines();
      for (int line = lines.count() - 1; line >= 0; line--) {
        if (unwanted.test(lines.peekName(line))) {
          lines.remove(line);
        }
      }
      return;
    }
    // Removing name by name would cost the square of the number of lines.
    List<Map.Entry<CharSequence, CharSequence>> kept = new ArrayList<>(headers.size());
    for (var each = headers.iteratorCharSequence(); each.hasNext(); ) {
      var header = each.next();
      if (!unwanted.test(header.getKey())) {
        kept.add(header);
      }
    }
    if (kept.size() < headers.size()) {
      headers.clear();
      kept.forEach(header -> headers.add(header.getKey(), header.getValue()));
    }
  }

  /** Writes the lines of an HTTP/1 head or trailer, without the empty one that ends them. */
  public static void write(HttpHeaders headers, ByteBuf out) {
    if (headers instanceof IndexedHeaders indexed) {
      indexed.lines().writeTo(out);
      return;
    }
    for (var each = headers.iteratorCharSequence(); each.hasNext(); ) {
      var header = each.next();
      ByteBufUtil.writeAscii(out, header.getKey());
      ByteBufUtil.writeAscii(out.writeShort(':' << 8 | ' '), header.getValue());
      out.writeShort('\r' << 8 | '\n');
    }
  }

  /** How much {@link #write} writes: exactly if the headers are indexed, and otherwise a guess. */
  public static int likelySize(HttpHeaders headers) {
    return headers instanceof IndexedHeaders indexed ? indexed.lines().size() : 48 * headers.size();
  }

  /**
   * Makes the headers survive {@link #recycle}. Call before the application's code can see them,
   * since it may keep a reference.
   */
  public static void keep(HttpHeaders headers) {
    if (headers instanceof IndexedHeaders indexed) {
      indexed.keep();
    }
  }

  /**
   * Returns the headers' storage to its pool. Unless {@link #keep} was called, they may be empty
   * afterwards.
   */
  public static void recycle(HttpHeaders headers) {
    if (headers instanceof IndexedHeaders indexed) {
      indexed.recycle();
    }
  }
}
