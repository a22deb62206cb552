package io.evenkeel.gateway.config;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads sizes such as {@code 512}, {@code 64KiB} and {@code 1.5 MB}. {@code 10M} is 10 MiB, as in
 * nginx.
 */
final class Sizes {
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)([0-9]{1,15}|[0-9]{1,6}\\.[0-9]{1,3}(?= ?[kmg])) ?(?:([kmg])(ib|b|)|b)?");

  private Sizes() {}

  static long parse(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      throw new IllegalArgumentException(
          Place.quoted(text)
              + " is not a size; write bytes, or a number and KiB, MiB, GiB, kB, MB or GB");
    }
    int power =
        match.group(2) == null ? 0 : 1 + "kmg".indexOf(match.group(2).toLowerCase(Locale.ROOT));
    BigDecimal unit =
        BigDecimal.valueOf(power > 0 && match.group(3).equalsIgnoreCase("b") ? 1000 : 1024)
            .pow(power);
    return new BigDecimal(match.group(1))
        .multiply(unit)
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }
}
