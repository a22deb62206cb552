package io.evenkeel.origin.http;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses one request from bytes that come in any pieces. It has no I/O and no clock, and the result
 * does not depend on where the pieces were cut. After a request or a refusal it is spent.
 */
public final class RequestParser {
  private static final int MAX_REQUEST_LINE = 16 * 1024;
  private static final int MAX_FIELD_BYTES = 64 * 1024;
  private static final int MAX_FIELDS = 200;
  private static final int MAX_CHUNK_LINE = 1024;

  // What the objects take beyond their text, which for a short field or segment is nearly all.
  private static final int BYTES_PER_FIELD = 128;
  private static final int BYTES_PER_SEGMENT = 56;

  /** Extensions are skipped. A quote must close, or another parser might read past the line. */
  private static final Pattern CHUNK_LINE =
      Pattern.compile(
          "([0-9A-Fa-f]{1,15})(?:[ \t]*;(?:[^\"]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+)?",
          Pattern.DOTALL);

  private enum Part {
    REQUEST_LINE,
    FIELDS,
    CONTENT,
    CHUNK_SIZE,
    CHUNK,
    CHUNK_END,
    TRAILERS,
    DONE
  }

  private final int maxContent;
  private final StringBuilder line = new StringBuilder();
  private final List<Field> fields = new ArrayList<>();
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private Part part = Part.REQUEST_LINE;
  private String requestLine = "";
  private @Nullable RequestHead head;
  private int fieldBytes;
  private long bytesDue;

  public RequestParser(int maxContent) {
    this.maxContent = maxContent;
  }

  /** Consumes input up to the request's end, and returns the request; null if more must come. */
  public @Nullable Request feed(ByteBuffer input) throws Refusal {
    while (part != Part.DONE && input.hasRemaining()) {
      if (part == Part.CONTENT || part == Part.CHUNK) {
        takeContent(input);
      } else {
        takeLineByte((char) (input.get() & 0xff));
      }
    }
    return part == Part.DONE ? requireNonNull(head).with(content.toByteArray()) : null;
  }

  /** Whether the head is in, and asks for a 100 before its content is sent. */
  public boolean expectsContinue() {
    return head != null && head.expectsContinue();
  }

  /** Whether the answer, even a refusal, must come without content. */
  public boolean isHead() {
    return requestLine.startsWith("HEAD ");
  }

  /** About how much memory the request takes so far. */
  public long bytesHeld() {
    long target =
        head == null
            ? 0
            : requestLine.length() + (long) BYTES_PER_SEGMENT * head.target().segments().size();
    long allFields = fieldBytes + (long) BYTES_PER_FIELD * fields.size();
    return target + allFields + line.capacity() + requestLine.length() + content.size();
  }

  private void takeContent(ByteBuffer input) {
    byte[] piece = new byte[(int) Math.min(bytesDue, input.remaining())];
    input.get(piece);
    content.writeBytes(piece);
    bytesDue -= piece.length;
    if (bytesDue == 0) {
      part = part == Part.CHUNK ? Part.CHUNK_END : Part.DONE;
    }
  }

  private void takeLineByte(char next) throws Refusal {
    boolean afterReturn = !line.isEmpty() && line.charAt(line.length() - 1) == '\r';
    if (afterReturn != (next == '\n')) {
      throw new Refusal(400, "A line does not end with CR LF.");
    }
    if (part == Part.FIELDS || part == Part.TRAILERS) {
      if (++fieldBytes > MAX_FIELD_BYTES || fields.size() > MAX_FIELDS) {
        throw new Refusal(431, "The header fields are too large or too many.");
      }
    } else if (part == Part.REQUEST_LINE) {
      if (line.length() > MAX_REQUEST_LINE + 1) {
        throw new Refusal(414, "The request line is too long.");
      }
    } else if (line.length() > MAX_CHUNK_LINE) {
      throw new Refusal(400, "A chunk is malformed.");
    }
    if (afterReturn) {
      String whole = line.substring(0, line.length() - 1);
      line.setLength(0);
      part = takeLine(whole);
    } else {
      line.append(next);
    }
  }

  /** Returns the part that follows the line. */
  private Part takeLine(String text) throws Refusal {
    return switch (part) {
      case REQUEST_LINE -> {
        requestLine = text;
        yield text.isEmpty() ? Part.REQUEST_LINE : Part.FIELDS;
      }
      case FIELDS, TRAILERS -> {
        if (text.isEmpty()) {
          yield part == Part.FIELDS ? endHead() : Part.DONE;
        }
        // The head has its own copy by the time of the trailers, so they are checked and dropped.
        fields.add(Field.parse(text));
        yield part;
      }
      case CHUNK_SIZE -> {
        Matcher size = CHUNK_LINE.matcher(text);
        if (!Field.isText(text) || !size.matches()) {
          throw new Refusal(400, "A chunk's size is malformed.");
        }
        yield expect(Long.parseLong(size.group(1), 16)) ? Part.CHUNK : Part.TRAILERS;
      }
      case CHUNK_END -> {
        if (!text.isEmpty()) {
          throw new Refusal(400, "A chunk is longer than its size.");
        }
        yield Part.CHUNK_SIZE;
      }
      case CONTENT, CHUNK, DONE -> throw new IllegalStateException(part + " has no lines");
    };
  }

  private Part endHead() throws Refusal {
    head = RequestHead.parse(requestLine, new Fields(fields));
    long length = head.contentLength();
    if (length == RequestHead.CHUNKED) {
      return Part.CHUNK_SIZE;
    }
    return expect(length) ? Part.CONTENT : Part.DONE;
  }

  /** Returns whether any bytes are due. */
  private boolean expect(long length) throws Refusal {
    if (length > maxContent - content.size()) {
      throw new Refusal(413, "The request's content is over " + maxContent + " bytes.");
    }
    bytesDue = length;
    return length > 0;
  }
}
