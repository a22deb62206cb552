package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the proxy needs to know of gRPC's mapping onto HTTP/2. */
public final class Grpc {
  public static final AsciiString CONTENT_TYPE = AsciiString.cached("application/grpc");
  public static final AsciiString STATUS = AsciiString.cached("grpc-status");
  public static final AsciiString MESSAGE = AsciiString.cached("grpc-message");
  public static final AsciiString TIMEOUT = AsciiString.cached("grpc-timeout");

  private static final int CANCELLED = 1;
  private static final int UNKNOWN = 2;
  private static final int DEADLINE_EXCEEDED = 4;
  private static final int PERMISSION_DENIED = 7;
  private static final int RESOURCE_EXHAUSTED = 8;
  private static final int UNIMPLEMENTED = 12;
  private static final int INTERNAL = 13;
  private static final int UNAVAILABLE = 14;
  private static final int UNAUTHENTICATED = 16;

  private static final Pattern TIMEOUT_FORM = Pattern.compile("([0-9]{1,8})([numSMH])");
  private static final String UNIT_LETTERS = "numSMH";

  private static final List<TimeUnit> UNITS = List.of(TimeUnit.values());

  private Grpc() {}

  /**
   * Whether the content type is gRPC's. gRPC-Web does not count, since it carries its status in the
   * body.
   */
  public static boolean isGrpc(HttpHeaders headers) {
    return isGrpc(headers.get(HttpHeaderNames.CONTENT_TYPE));
  }

  public static boolean isGrpc(@Nullable CharSequence type) {
    int length = CONTENT_TYPE.length();
    return type != null
        && CONTENT_TYPE.regionMatches(true, 0, type, 0, length)
        && (type.length() == length || type.charAt(length) == '+' || type.charAt(length) == ';');
  }

  /** The call's timeout in nanoseconds, or -1 if it has none that can be read. */
  public static long timeoutNanos(HttpHeaders headers) {
    Matcher timeout = TIMEOUT_FORM.matcher(headers.get(TIMEOUT, ""));
    return timeout.matches()
        ? UNITS
            .get(UNIT_LETTERS.indexOf(timeout.group(2)))
            .toNanos(Long.parseLong(timeout.group(1)))
        : -1;
  }

  /** Formats a value for grpc-timeout, in the finest unit that fits the eight digits allowed. */
  public static String formatTimeout(long nanos) {
    int unit = 0;
    while (UNITS.get(unit).convert(nanos, NANOSECONDS) > 99_999_999) {
      unit++;
    }
    return Math.max(1, UNITS.get(unit).convert(nanos, NANOSECONDS))
        + UNIT_LETTERS.substring(unit, unit + 1);
  }

  /** The text as a value for grpc-message: UTF-8, percent-encoded but for printable ASCII. */
  public static String message(String text) {
    StringBuilder encoded = new StringBuilder();
    for (byte octet : text.strip().getBytes(UTF_8)) {
      if (octet >= ' ' && octet <= '~' && octet != '%') {
        encoded.append((char) octet);
      } else {
        encoded.append('%').append(HexFormat.of().withUpperCase().toHexDigits(octet));
      }
    }
    return encoded.toString();
  }

  /**
   * The HTTP status that says as much about the upstream's health as the gRPC status in these
   * headers.
   */
  public static int asHttpStatus(HttpHeaders headers) {
    return switch (headers.get(STATUS, "")) {
      case "14" -> 503; // UNAVAILABLE
      case "2", "13", "15" -> 500; // UNKNOWN, INTERNAL, DATA_LOSS
      default -> 200; // the call itself is at fault, or nothing is
    };
  }

  public static int statusFor(ProxyError error) {
    return switch (error) {
      case STREAM_CANCELLED -> CANCELLED;
      case DEADLINE_PASSED -> DEADLINE_EXCEEDED;
      default -> statusFor(error.status());
    };
  }

  public static int statusFor(int httpStatus) {
    return switch (httpStatus) {
      case 400, 500 -> INTERNAL;
      case 401 -> UNAUTHENTICATED;
      case 403 -> PERMISSION_DENIED;
      case 404, 501 -> UNIMPLEMENTED;
      case 413, 414, 429, 431 -> RESOURCE_EXHAUSTED;
      case 408, 502, 503, 504 -> UNAVAILABLE;
      default -> UNKNOWN;
    };
  }
}
