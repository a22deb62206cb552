package io.evenkeel.gateway.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Base64;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CountingOutputStream;

/**
 * Text that is held as gzip, and only ever written and read as a stream. A metrics page can be
 * larger than the heap, but repeats itself so much that it then takes little. Immutable.
 */
public final class CompressedText {
  /** Writes the text. */
  @FunctionalInterface
  public interface Source {
    void writeTo(Writer out) throws IOException;
  }

  private static final int BUFFER_BYTES = 16 * 1024;

  private final byte[] gzip;
  private final long length;

  private CompressedText(byte[] gzip, long length) {
    this.gzip = gzip;
    this.length = length;
  }

  public static CompressedText of(Source source) {
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    try {
      CountingOutputStream plain = new CountingOutputStream(new QuickGzip(gzip));
      try (Writer out = new BufferedWriter(new OutputStreamWriter(plain, UTF_8))) {
        source.writeTo(out);
      }
      return new CompressedText(gzip.toByteArray(), plain.getByteCount());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Joins texts without reading them, since a series of gzip streams is itself one. */
  public static CompressedText join(List<CompressedText> parts) {
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    parts.forEach(part -> gzip.writeBytes(part.gzip));
    return new CompressedText(gzip.toByteArray(), parts.stream().mapToLong(it -> it.length).sum());
  }

  /** Returns a form that can be sent to another process, for {@link #decode}. */
  public String encode() {
    return length + " " + Base64.getEncoder().encodeToString(gzip);
  }

  public static CompressedText decode(String encoded) {
    int space = encoded.indexOf(' ');
    return new CompressedText(
        Base64.getDecoder().decode(encoded.substring(space + 1)),
        Long.parseLong(encoded.substring(0, space)));
  }

  /** The length in UTF-8, uncompressed. */
  long length() {
    return length;
  }

  InputStream bytes() {
    try {
      return length == 0
          ? InputStream.nullInputStream()
          : new GZIPInputStream(new ByteArrayInputStream(gzip), BUFFER_BYTES);
    } catch (IOException corrupt) {
      throw new UncheckedIOException(corrupt);
    }
  }

  public Reader reader() {
    return new InputStreamReader(bytes(), UTF_8);
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(ByteArrayOutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
