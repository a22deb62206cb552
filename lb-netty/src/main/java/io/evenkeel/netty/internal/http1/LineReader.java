package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Takes the lines of a response from a buffer. They may end in a bare LF (RFC 9112 2.2). */
final class LineReader {
  /** How much of an unfinished line has been searched, so that no byte is searched twice. */
  private int searched;

  /**
   * Returns the next line without its end, or null, having consumed nothing, if it is not whole.
   */
  @Nullable String next(ByteBuf in, int longest) throws MalformedResponseException {
    int start = in.readerIndex();
    int lineFeed = in.indexOf(start + searched, in.writerIndex(), (byte) '\n');
    int end = lineFeed < 0 ? in.writerIndex() : lineFeed;
    int length = end > start && in.getByte(end - 1) == '\r' ? end - start - 1 : end - start;
    if (length > longest) {
      throw new MalformedResponseException("a line or a head is too long");
    }
    if (lineFeed < 0) {
      searched = end - start;
      return null;
    }
    searched = 0;
    String line = in.toString(start, length, ISO_8859_1);
    in.readerIndex(lineFeed + 1);
    if (line.indexOf('\r') >= 0 || line.indexOf(0) >= 0) {
      throw new MalformedResponseException("a line holds a CR or a NUL");
    }
    return line;
  }
}
