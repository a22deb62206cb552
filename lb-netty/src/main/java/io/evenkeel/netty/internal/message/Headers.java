package io.evenkeel.netty.internal.message;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the proxy does to any head's fields, by the short way where they are indexed in place. */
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
    long bytes = 0;
    for (var each = headers.iteratorCharSequence(); each.hasNext(); ) {
      var header = each.next();
      bytes += OVERHEAD + header.getKey().length() + header.getValue().length();
    }
    return bytes;
  }

  /** How many lines have this name. */
  public static int count(HttpHeaders fields, AsciiString name) {
    if (!(fields instanceof IndexedHeaders indexed)) {
      return fields.contains(name) ? fields.getAll(name).size() : 0;
    }
    int count = 0;
    for (int line = -1; (line = indexed.lines().find(name, line + 1)) >= 0; ) {
      count++;
    }
    return count;
  }

  /** Adds a field that the proxy made itself, and so knows to be valid. */
  public static void addOwn(HttpHeaders fields, AsciiString name, AsciiString value) {
    if (fields instanceof IndexedHeaders indexed) {
      indexed.append(name, value);
    } else {
      fields.add(name, value);
    }
  }

  /** Removes fields by their names, which the test must not keep. */
  public static void removeIf(HttpHeaders fields, Predicate<CharSequence> unwanted) {
    if (fields instanceof IndexedHeaders indexed) {
      HeaderLines lines = indexed.lines();
      for (int line = lines.count() - 1; line >= 0; line--) {
        if (unwanted.test(lines.peekName(line))) {
          lines.remove(line);
        }
      }
      return;
    }
    // Removing name by name would cost the square of the number of lines.
    List<Map.Entry<CharSequence, CharSequence>> kept = new ArrayList<>(fields.size());
    for (var each = fields.iteratorCharSequence(); each.hasNext(); ) {
      var field = each.next();
      if (!unwanted.test(field.getKey())) {
        kept.add(field);
      }
    }
    if (kept.size() < fields.size()) {
      fields.clear();
      kept.forEach(field -> fields.add(field.getKey(), field.getValue()));
    }
  }

  /** Writes the lines of an HTTP/1 head or trailer, without the empty one that ends them. */
  public static void write(HttpHeaders fields, ByteBuf out) {
    if (fields instanceof IndexedHeaders indexed) {
      indexed.lines().writeTo(out);
      return;
    }
    for (var each = fields.iteratorCharSequence(); each.hasNext(); ) {
      var field = each.next();
      ByteBufUtil.writeAscii(out, field.getKey());
      ByteBufUtil.writeAscii(out.writeShort(':' << 8 | ' '), field.getValue());
      out.writeShort('\r' << 8 | '\n');
    }
  }

  /** How much {@link #write} writes: exactly if the fields are indexed, and otherwise a guess. */
  public static int likelySize(HttpHeaders fields) {
    return fields instanceof IndexedHeaders indexed ? indexed.lines().size() : 48 * fields.size();
  }

  /** Call before the host's code can see the fields. They then outlive {@link #recycle}. */
  public static void keep(HttpHeaders fields) {
    if (fields instanceof IndexedHeaders indexed) {
      indexed.keep();
    }
  }

  /** The proxy has finished with the fields. Unless they were kept, they may now be empty. */
  public static void recycle(HttpHeaders fields) {
    if (fields instanceof IndexedHeaders indexed) {
      indexed.recycle();
    }
  }
}
