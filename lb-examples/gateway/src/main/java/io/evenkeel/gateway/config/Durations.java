package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations such as {@code 500ms}, {@code 1.5s} and {@code 2 m}. */
final class Durations {
  private static final Pattern FORM = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,6})?) ?(ms|s|m|h)");
  private static final Map<String, Long> NANOS =
      Map.of("ms", 1_000_000L, "s", 1_000_000_000L, "m", 60_000_000_000L, "h", 3_600_000_000_000L);
  private static final BigDecimal LONGEST = BigDecimal.valueOf(Duration.ofDays(3650).toNanos());

  private Durations() {}

  static Duration parse(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      throw new IllegalArgumentException(
          Place.quoted(text) + " is not a duration; write a number and ms, s, m or h, as in 5s");
    }
    BigDecimal unit = BigDecimal.valueOf(requireNonNull(NANOS.get(match.group(2))));
    BigDecimal nanos = new BigDecimal(match.group(1)).multiply(unit);
    if (nanos.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(Place.quoted(text) + " is longer than ten years");
    }
    return Duration.ofNanos(nanos.longValue());
  }
}
