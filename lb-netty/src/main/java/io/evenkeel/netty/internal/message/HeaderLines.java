package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.util.AsciiString;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A head's headers as they are on the wire, each exactly {@code name: value\r\n}, with an index of
 * the lines. Nothing here validates. Not thread-safe.
 */
public final class HeaderLines {
  /** A lookup or a removal passes over all lines, so a head with more is kept in a hash table. */
  public static final int MOST_LINES = 128;

  private static final int SEPARATOR = 2;
  private static final int LINE_END = 2;

  private byte[] bytes;

  /** The offset at which each line starts, followed by the offset at which the last one ends. */
  private int[] starts;

  private int[] nameLengths;

  /**
   * For each line, the constant that its name last matched. The same few constants are looked up
   * many times, and then compare by identity.
   */
  private @Nullable AsciiString[] knownAs;

  private int count;

  /**
   * One bit for each name length present, modulo 64, so that most lookups of an absent header need
   * no scan.
   */
  private long lengthsSeen;

  private String lastValue = "";
  private final NameView nameView = new NameView();

  public HeaderLines(int capacity, int lines) {
    bytes = new byte[capacity];
    starts = new int[lines + 1];
    nameLengths = new int[lines];
    knownAs = new AsciiString[lines];
  }

  /** The storage, at least this large and with its content kept, for a parser to fill. */
  public byte[] storage(int capacity) {
    if (capacity > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(capacity, 2 * bytes.length));
    }
    return bytes;
  }

  public int capacity() {
    return bytes.length;
  }

  /** Forgets all lines. The next one starts at this offset. */
  public void startAt(int offset) {
    count = 0;
    lengthsSeen = 0;
    starts[0] = offset;
  }

  /** Adds to the index the line that is stored between the previous line and {@code end}. */
  public void index(int nameLength, int end) {
    if (count == nameLengths.length) {
      nameLengths = Arrays.copyOf(nameLengths, 2 * count + 4);
      starts = Arrays.copyOf(starts, nameLengths.length + 1);
      knownAs = Arrays.copyOf(knownAs, nameLengths.length);
    }
    knownAs[count] = null;
    nameLengths[count++] = nameLength;
    starts[count] = end;
    lengthsSeen |= 1L << nameLength;
  }

  public void append(CharSequence name, CharSequence value) {
    int at = starts[count];
    storage(at + name.length() + SEPARATOR + value.length() + LINE_END);
    at = put(name, at);
    bytes[at++] = ':';
    bytes[at++] = ' ';
    at = put(value, at);
    bytes[at++] = '\r';
    bytes[at++] = '\n';
    index(name.length(), at);
  }

  private int put(CharSequence text, int at) {
    if (text instanceof AsciiString octets) {
      octets.copy(0, bytes, at, octets.length());
    } else {
      for (int index = 0; index < text.length(); index++) {
        bytes[at + index] = AsciiString.c2b(text.charAt(index));
      }
    }
    return at + text.length();
  }

  public void remove(int line) {
    int next = starts[line + 1];
    int length = next - starts[line];
    System.arraycopy(bytes, next, bytes, starts[line], starts[count] - next);
    count--;
    for (int later = line; later < count; later++) {
      nameLengths[later] = nameLengths[later + 1];
      knownAs[later] = knownAs[later + 1];
      starts[later + 1] = starts[later + 2] - length;
    }
  }

  public int count() {
    return count;
  }

  /** The index of the first line with this name, in any case, at or after {@code from}; or -1. */
  public int find(CharSequence name, int from) {
    int length = name.length();
    if ((lengthsSeen & (1L << length)) != 0) {
      for (int line = from; line < count; line++) {
        if (nameLengths[line] == length && isNamed(line, name)) {
          return line;
        }
      }
    }
    return -1;
  }

  @SuppressWarnings("ReferenceEquality") // identity is only a shortcut
  private boolean isNamed(int line, CharSequence name) {
    if (knownAs[line] == name) {
      return true;
    }
    boolean same = matches(starts[line], name, true);
    if (same && name instanceof AsciiString constant) {
      knownAs[line] = constant;
    }
    return same;
  }

  public String name(int line) {
    return new String(bytes, starts[line], nameLengths[line], ISO_8859_1);
  }

  public AsciiString lowerCaseName(int line) {
    byte[] name = new byte[nameLengths[line]];
    for (int at = 0, start = starts[line]; at < name.length; at++) {
      byte octet = bytes[start + at];
      name[at] = octet >= 'A' && octet <= 'Z' ? (byte) (octet + 'a' - 'A') : octet;
    }
    return new AsciiString(name, false);
  }

  public AsciiString valueOctets(int line) {
    int start = valueStart(line);
    return new AsciiString(bytes, start, valueEnd(line) - start, true);
  }

  /** A view of the name that avoids a copy. It is valid only until the next call of any method. */
  public CharSequence peekName(int line) {
    nameView.line = line;
    return nameView;
  }

  /** Returns a line's value. The last result is cached, because Host is read many times. */
  public String value(int line) {
    if (!valueIs(line, lastValue, false)) {
      int start = valueStart(line);
      lastValue = new String(bytes, start, valueEnd(line) - start, ISO_8859_1);
    }
    return lastValue;
  }

  public boolean valueIs(int line, CharSequence value, boolean ignoreCase) {
    int start = valueStart(line);
    return valueEnd(line) - start == value.length() && matches(start, value, ignoreCase);
  }

  /** Whether the value, read as a comma-separated list, has this member. */
  public boolean valueLists(int line, CharSequence member, boolean ignoreCase) {
    int end = valueEnd(line);
    for (int start = valueStart(line), comma; start <= end; start = comma + 1) {
      comma = start;
      while (comma < end && bytes[comma] != ',') {
        comma++;
      }
      int stop = comma;
      while (start < stop && isBlank(bytes[start])) {
        start++;
      }
      while (start < stop && isBlank(bytes[stop - 1])) {
        stop--;
      }
      if (stop - start == member.length() && matches(start, member, ignoreCase)) {
        return true;
      }
    }
    return false;
  }

  /** The value as a number of up to 18 digits without leading zeros, or -1 if it is not one. */
  public long number(int line) {
    int start = valueStart(line);
    int digits = valueEnd(line) - start;
    if (digits == 0 || digits > 18 || (digits > 1 && bytes[start] == '0')) {
      return -1;
    }
    long number = 0;
    for (int at = start; at < start + digits; at++) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return -1;
      }
      number = 10 * number + (bytes[at] - '0');
    }
    return number;
  }

  /** How many bytes {@link #writeTo} writes. */
  public int size() {
    return starts[count] - starts[0];
  }

  public int textLength() {
    return size() - count * (SEPARATOR + LINE_END);
  }

  public void writeTo(ByteBuf out) {
    out.writeBytes(bytes, starts[0], size());
  }

  public HeaderLines copy() {
    HeaderLines copy = new HeaderLines(size(), count);
    System.arraycopy(bytes, starts[0], copy.bytes, 0, size());
    for (int line = 0; line < count; line++) {
      copy.index(nameLengths[line], starts[line + 1] - starts[0]);
    }
    return copy;
  }

  public static boolean isBlank(byte octet) {
    return octet == ' ' || octet == '\t';
  }

  private int valueStart(int line) {
    return starts[line] + nameLengths[line] + SEPARATOR;
  }

  private int valueEnd(int line) {
    return starts[line + 1] - LINE_END;
  }

  private boolean matches(int start, CharSequence text, boolean ignoreCase) {
    for (int at = text.length() - 1; at >= 0; at--) {
      char ours = AsciiString.b2c(bytes[start + at]);
      char theirs = text.charAt(at);
      if (ours != theirs
          && !(ignoreCase && AsciiString.toLowerCase(ours) == AsciiString.toLowerCase(theirs))) {
        return false;
      }
    }
    return true;
  }

  private final class NameView implements CharSequence {
    int line;

    @Override
    public int length() {
      return nameLengths[line];
    }

    @Override
    public char charAt(int index) {
      return AsciiString.b2c(bytes[starts[line] + index]);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return toString().substring(start, end);
    }

    @Override
    public String toString() {
      return name(line);
    }
  }
}
