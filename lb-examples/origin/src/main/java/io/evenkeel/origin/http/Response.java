package io.evenkeel.origin.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * A final response. The server adds {@code Date}, {@code Content-Length} and {@code Connection}.
 */
public record Response(int status, String reason, List<Field> fields, Content content) {
  public static final Field NO_SNIFFING = new Field("X-Content-Type-Options", "nosniff");

  /** RFC_1123_DATE_TIME would not pad the day, which HTTP requires. */
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);

  public Response {
    if (status < 200 || status > 599 || !Field.isText(reason)) {
      throw new IllegalArgumentException("The status or its reason is not that of a response.");
    }
    fields = List.copyOf(fields);
  }

  public Response(int status, List<Field> fields, Content content) {
    this(status, reasonFor(status), fields, content);
  }

  public static Response text(int status, String text) {
    return text(status, "text/plain; charset=utf-8", text);
  }

  public static Response text(int status, String type, String text) {
    return new Response(
        status,
        List.of(new Field("Content-Type", type), NO_SNIFFING),
        new Content.InMemory(ByteBuffer.wrap(text.getBytes(UTF_8))));
  }

  public boolean mayHaveContent() {
    return status != 204 && status != 304;
  }

  /** The status line and the fields, as they go on the wire. */
  public ByteBuffer head(boolean keepAlive, Instant now) {
    StringBuilder head = new StringBuilder(256);
    head.append("HTTP/1.1 ").append(status).append(' ').append(reason).append("\r\nDate: ");
    DATE.formatTo(now, head);
    for (Field field : fields) {
      head.append("\r\n").append(field.name()).append(": ").append(field.value());
    }
    if (mayHaveContent() && content instanceof Content.InMemory memory) {
      head.append("\r\nContent-Length: ").append(memory.bytes().remaining());
    } else if (mayHaveContent() && content instanceof Content.InFile file) {
      head.append("\r\nContent-Length: ").append(file.length());
    }
    head.append("\r\nConnection: ").append(keepAlive ? "keep-alive" : "close").append("\r\n\r\n");
    return ByteBuffer.wrap(head.toString().getBytes(ISO_8859_1));
  }

  private static String reasonFor(int status) {
    return switch (status) {
      case 200 -> "OK";
      case 301 -> "Moved Permanently";
      case 302 -> "Found";
      case 400 -> "Bad Request";
      case 403 -> "Forbidden";
      case 404 -> "Not Found";
      case 413 -> "Content Too Large";
      case 414 -> "URI Too Long";
      case 431 -> "Request Header Fields Too Large";
      case 500 -> "Internal Server Error";
      case 501 -> "Not Implemented";
      case 503 -> "Service Unavailable";
      case 504 -> "Gateway Timeout";
      case 505 -> "HTTP Version Not Supported";
      default -> "";
    };
  }
}
