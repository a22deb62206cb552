package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.netty.internal.message.HeaderLines;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.util.AsciiString;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Scans one HTTP/1 head for the fast path, copying it out of a buffer as it goes. It accepts only
 * the canonical form of each part. It never consumes the buffer, so the full decoder can still read
 * a head that it declines.
 */
final class HeadScanner {
  /**
   * The fast path's limits are far below {@code HttpLimits}, so only the full decoder has to
   * enforce those.
   */
  private static final int LONGEST = 8 * 1024;

  private static final int FIRST_COPY = 512;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final boolean[] TOKEN = new boolean[256];

  static {
    for (char c = '!'; c <= '~'; c++) {
      TOKEN[c] = HttpHeaderValidationUtil.validateToken(String.valueOf(c)) < 0;
    }
  }

  private final ByteBuf in;
  private final HeaderLines lines;
  private byte[] bytes;
  private int copied;
  private int at;

  HeadScanner(ByteBuf in, HeaderLines lines) {
    this.in = in;
    this.lines = lines;
    this.bytes = lines.storage(0);
  }

  /** How many bytes have been scanned. */
  int position() {
    return at;
  }

  /** Skips these bytes if they come next, and returns whether they did. */
  boolean skip(AsciiString expected) {
    int length = expected.length();
    if (!has(at + length)) {
      return false;
    }
    for (int index = 0; index < length; index++) {
      if (bytes[at + index] != expected.byteAt(index)) {
        return false;
      }
    }
    at += length;
    return true;
  }

  boolean skip(char expected) {
    boolean found = has(at + 1) && bytes[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  boolean skipLineEnd() {
    boolean found = has(at + 2) && bytes[at] == '\r' && bytes[at + 1] == '\n';
    at += found ? 2 : 0;
    return found;
  }

  /** Reads three digits, or returns -1. */
  int statusCode() {
    int code = 0;
    for (int end = at + 3; at < end; at++) {
      if (!has(end) || bytes[at] < '0' || bytes[at] > '9') {
        return -1;
      }
      code = 10 * code + (bytes[at] - '0');
    }
    return code;
  }

  /** Reads up to the first byte that is below {@code least}, or is not printable ASCII. */
  String printable(char least) {
    int start = at;
    while (has(at + 1) && bytes[at] >= least && bytes[at] != 0x7f) {
      at++;
    }
    return new String(bytes, start, at - start, ISO_8859_1);
  }

  /** Skips the reason phrase if it is exactly this one, and returns whether it was. */
  boolean skipPhrase(String phrase) {
    int length = phrase.length();
    if (!has(at + length + 1) || bytes[at + length] != '\r') {
      return false;
    }
    for (int index = 0; index < length; index++) {
      if (bytes[at + index] != phrase.charAt(index)) {
        return false;
      }
    }
    at += length;
    return true;
  }

  /** Indexes the headers and skips the empty line after them. Returns false to decline the head. */
  boolean headers() {
    lines.startAt(at);
    while (!skipLineEnd()) {
      int start = at;
      skipName();
      int nameLength = at - start;
      if (nameLength == 0 || !skip(':') || !skip(' ') || !skipValue() || !skipLineEnd()) {
        return false;
      }
      if (lines.count() == HeaderLines.MOST_LINES) {
        return false;
      }
      lines.index(nameLength, at);
    }
    return true;
  }

  private void skipName() {
    int end = at;
    do {
      while (end < copied && TOKEN[bytes[end] & 0xff]) {
        end++;
      }
    } while (end == copied && has(end + 1));
    at = end;
  }

  /**
   * Skips a header value, up to the first control byte. Returns false if the value begins or ends
   * with a space, and so would need trimming.
   */
  private boolean skipValue() {
    int start = at;
    int end = at;
    do {
      while (end + Long.BYTES <= copied && !hasControl((long) WORDS.get(bytes, end))) {
        end += Long.BYTES;
      }
      while (end < copied && (bytes[end] & 0xff) >= ' ' && bytes[end] != 0x7f) {
        end++;
      }
    } while (end == copied && has(end + 1));
    at = end;
    return end == start || (bytes[start] != ' ' && bytes[end - 1] != ' ');
  }

  /** Whether any of eight bytes is below a space, or is DEL. */
  private static boolean hasControl(long word) {
    return hasBelow(word, ' ') || hasBelow(word ^ (0x7f * EACH_BYTE), 1);
  }

  /**
   * Whether any of eight bytes is below the bound. The subtraction borrows into the top bit of a
   * byte only if that byte, or an earlier one, is below it.
   */
  private static boolean hasBelow(long word, int bound) {
    return ((word - bound * EACH_BYTE) & ~word & (EACH_BYTE << 7)) != 0;
  }

  /**
   * Whether the first {@code count} bytes are available, copying more of the buffer if necessary.
   */
  private boolean has(int count) {
    return count <= copied || copyMore(count);
  }

  private boolean copyMore(int count) {
    int wanted = Math.min(Math.max(FIRST_COPY, 2 * copied), Math.min(LONGEST, in.readableBytes()));
    if (wanted < count) {
      return false;
    }
    bytes = lines.storage(wanted);
    in.getBytes(in.readerIndex() + copied, bytes, copied, wanted - copied);
    copied = wanted;
    return true;
  }
}
