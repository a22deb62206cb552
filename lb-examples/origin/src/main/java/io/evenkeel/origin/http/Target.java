package io.evenkeel.origin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A request's path and query.
 *
 * @param segments decoded; none is empty or a dot segment, or holds a slash or control character
 * @param folder whether the path ends with a slash
 * @param query still encoded, and all ASCII; empty if there is none
 */
public record Target(List<String> segments, boolean folder, String query) {
  /** Parses {@code /path?query}, in which each char stands for one byte. */
  public static Target parse(String text) throws Refusal {
    if (!text.startsWith("/") || text.chars().anyMatch(c -> c <= ' ' || c == 0x7f || c == '#')) {
      throw new Refusal(400, "The request target is malformed.");
    }
    int mark = text.indexOf('?');
    List<String> segments = new ArrayList<>();
    boolean folder = false;
    for (String encoded : (mark < 0 ? text : text.substring(0, mark)).split("/", -1)) {
      // Decoded first, so that %2e%2e is a dot segment too.
      String segment = decode(encoded);
      folder = segment.isEmpty() || segment.equals(".") || segment.equals("..");
      if (!folder) {
        segments.add(segment);
      } else if (segment.equals("..")) {
        if (segments.isEmpty()) {
          throw new Refusal(403, "The path leaves the root.");
        }
        segments.remove(segments.size() - 1);
      }
    }
    return new Target(
        List.copyOf(segments), folder, mark < 0 ? "" : toAscii(text.substring(mark + 1)));
  }

  /** This target with a final slash. It never begins with two, which would name another host. */
  public String asFolder() {
    return segments.stream()
            .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20") + "/")
            .collect(Collectors.joining("", "/", ""))
        + (query.isEmpty() ? "" : "?" + query);
  }

  private static String decode(String encoded) throws Refusal {
    ByteBuffer bytes = ByteBuffer.allocate(encoded.length());
    int at = 0;
    while (at < encoded.length()) {
      int octet = encoded.charAt(at++);
      if (octet == '%') {
        octet = hexDigit(encoded, at) * 16 + hexDigit(encoded, at + 1);
        at += 2;
      }
      if (octet < ' ' || octet == 0x7f) {
        throw new Refusal(400, "The path has a control character.");
      }
      if (octet == '/' || octet == '\\') {
        throw new Refusal(403, "The path has an encoded slash or a backslash.");
      }
      bytes.put((byte) octet);
    }
    try {
      return UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException malformed) {
      throw new Refusal(400, "The path is not UTF-8.");
    }
  }

  private static int hexDigit(String text, int at) throws Refusal {
    if (at >= text.length() || !HexFormat.isHexDigit(text.charAt(at))) {
      throw new Refusal(400, "The path has a stray percent sign.");
    }
    return HexFormat.fromHexDigit(text.charAt(at));
  }

  private static String toAscii(String query) {
    StringBuilder ascii = new StringBuilder();
    for (int i = 0; i < query.length(); i++) {
      char c = query.charAt(i);
      if (c < 0x80) {
        ascii.append(c);
      } else {
        ascii.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      }
    }
    return ascii.toString();
  }
}
