package io.evenkeel.benchmarks.soak.origin;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the parts of HTTP/1.1 messages. A stream that ends inside one is an EOFException. */
public final class Http1Input {
  private Http1Input() {}

  /** The start line, and then the fields in lower case. */
  public static List<String> head(InputStream in) throws IOException {
    List<String> lines = new ArrayList<>(List.of(line(in)));
    for (String field = line(in); !field.isEmpty(); field = line(in)) {
      lines.add(field.toLowerCase(Locale.ROOT));
    }
    return lines;
  }

  static void requestBody(InputStream in, List<String> head, BodyCheck check) throws IOException {
    for (String field : head) {
      if (field.startsWith("content-length:")) {
        read(in, Integer.parseInt(field.substring(field.indexOf(':') + 1).strip()), check);
      } else if (field.equals("transfer-encoding: chunked")) {
        int size;
        do {
          size = Integer.parseInt(line(in), 16);
          read(in, size, check);
          line(in);
        } while (size > 0);
      }
    }
  }

  private static void read(InputStream in, int count, BodyCheck check) throws IOException {
    byte[] bytes = in.readNBytes(count);
    check.accept(bytes, bytes.length);
    if (bytes.length < count) {
      throw new EOFException();
    }
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
