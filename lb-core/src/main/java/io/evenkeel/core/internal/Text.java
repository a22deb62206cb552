package io.evenkeel.core.internal;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.concurrent.CompletionException;

/** Renders values for messages and log lines. */
public final class Text {
  private static final int LONGEST = 200;

  private Text() {}

  /** Foreign text, made safe for one line of a log and cut to a readable length. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    text.codePoints()
        .limit(LONGEST)
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    safe.append(String.format("\\u%04x", c));
                default -> safe.appendCodePoint(c);
              }
            });
    return text.codePointCount(0, text.length()) > LONGEST ? safe + "..." : safe.toString();
  }

  public static String quoted(String text) {
    return "'" + printable(text) + "'";
  }

  public static String of(Duration duration) {
    long millis = duration.toMillis();
    return millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
  }

  /** What went wrong, without the wrapper that a future adds. */
  public static String of(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return of(failure.getCause());
    }
    return printable(requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName()));
  }
}
