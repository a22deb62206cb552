package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads durations such as {@code 500ms}, {@code 1.5s}, {@code 2 m} and {@code 1h30m}. */
final class Durations {
  private static final List<TimeUnit> UNITS = List.of(DAYS, HOURS, MINUTES, SECONDS, MILLISECONDS);

  /** A group for each unit, in the same order. */
  private static final Pattern FORM =
      Pattern.compile(
          Stream.of("d", "h", "m(?!s)", "s", "ms")
              .map(unit -> "(?:([0-9]{1,9}(?:\\.[0-9]{1,6})?) ?" + unit + " ?)?")
              .collect(joining()));

  private static final BigDecimal LONGEST = BigDecimal.valueOf(Duration.ofDays(3650).toNanos());

  private Durations() {}

  static Duration parse(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    Matcher match = FORM.matcher(text);
    if (text.isEmpty() || !match.matches()) {
      throw new IllegalArgumentException(
          Place.quoted(text)
              + " is not a duration; write a number and ms, s, m, h or d, as in 5s or 1h30m");
    }
    BigDecimal nanos = BigDecimal.ZERO;
    for (int at = 0; at < UNITS.size(); at++) {
      nanos =
          nanos.add(
              new BigDecimal(requireNonNullElse(match.group(at + 1), "0"))
                  .multiply(BigDecimal.valueOf(UNITS.get(at).toNanos(1))));
    }
    if (nanos.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(Place.quoted(text) + " is longer than ten years");
    }
    return Duration.ofNanos(nanos.longValue());
  }
}
