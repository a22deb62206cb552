package io.evenkeel.core.internal;

import java.time.Duration;

/** Argument checks whose messages name the setting as an operator knows it. */
public final class Checks {
  /** Durations are capped so that adding one to a nanosecond clock cannot overflow. */
  private static final Duration LONGEST = Duration.ofDays(3650);

  private Checks() {}

  public static Duration positive(String setting, Duration value) {
    if (value.isZero() || value.isNegative()) {
      throw new IllegalArgumentException(setting + " must be longer than zero");
    }
    return notNegative(setting, value);
  }

  public static Duration notNegative(String setting, Duration value) {
    if (value.isNegative()) {
      throw new IllegalArgumentException(setting + " must not be negative");
    }
    if (value.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(setting + " must not be longer than ten years");
    }
    return value;
  }

  public static int atLeast(String setting, int least, int value) {
    if (value < least) {
      throw new IllegalArgumentException(setting + " must be at least " + least + ", not " + value);
    }
    return value;
  }

  public static int between(String setting, int least, int most, int value) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          setting + " must be from " + least + " to " + most + ", not " + value);
    }
    return value;
  }

  public static double fraction(String setting, double value) {
    if (!(value >= 0 && value <= 1)) {
      throw new IllegalArgumentException(setting + " must be from 0 to 1, not " + value);
    }
    return value;
  }

  public static String notBlank(String setting, String value) {
    if (value.isBlank()) {
      throw new IllegalArgumentException(setting + " must not be empty");
    }
    return value;
  }
}
