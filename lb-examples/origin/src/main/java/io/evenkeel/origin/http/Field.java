package io.evenkeel.origin.http;

import java.util.Locale;
import java.util.regex.Pattern;

/** A header field that is safe to write. Each char of the value stands for one byte. */
public record Field(String name, String value) {
  static final String TOKEN = "[-!#$%&'*+.^_`|~0-9A-Za-z]+";
  private static final Pattern NAME = Pattern.compile(TOKEN);

  public Field {
    if (!NAME.matcher(name).matches() || !isText(value)) {
      throw new IllegalArgumentException("A header field has a forbidden character.");
    }
    value = value.trim();
  }

  /** Parses a line. A folded one is refused, as is a space before the colon. */
  public static Field parse(String line) throws Refusal {
    int colon = line.indexOf(':');
    if (colon < 0) {
      throw new Refusal(400, "A header line has no colon.");
    }
    try {
      return new Field(line.substring(0, colon), line.substring(colon + 1));
    } catch (IllegalArgumentException forbidden) {
      throw new Refusal(400, "A header field has a forbidden character.");
    }
  }

  public boolean is(String otherName) {
    return name.equalsIgnoreCase(otherName);
  }

  public String lowerCaseName() {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether it holds only bytes, and no control character but the tab. */
  static boolean isText(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < ' ' && c != '\t') || c == 0x7f || c > 0xff) {
        return false;
      }
    }
    return true;
  }
}
