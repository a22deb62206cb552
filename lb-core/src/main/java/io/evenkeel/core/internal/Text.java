package io.evenkeel.core.internal;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.concurrent.CompletionException;

/** Renders values for messages and log lines. */
public final class Text {
  private static final int LONGEST = 200;

  private Text() {}

  /** Escapes and truncates untrusted text, so that it cannot break or flood a log line. */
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

  /**
   * Returns the failure's message, without the {@link CompletionException} that a future wraps it
   * in.
   */
  public static String of(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return of(failure.getCause());
    }
    return printable(requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName()));
  }
}
