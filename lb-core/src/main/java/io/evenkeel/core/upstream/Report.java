package io.evenkeel.core.upstream;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * A figure that an upstream reported, and how long ago. Immutable.
 *
 * @param <T> the type of the figure
 */
public final class Report<T> {
  private final T value;
  private final Duration age;

  private Report(T value, Duration age) {
    this.value = value;
    this.age = age;
  }

  /** A report, as a {@link Member} gives it. */
  public static <T> Report<T> of(T value, Duration age) {
    return new Report<>(requireNonNull(value), requireNonNull(age));
  }

  /** The figure. */
  public T value() {
    return value;
  }

  /** How old the figure was when this was read. */
  public Duration age() {
    return age;
  }

  @Override
  public String toString() {
    return value + ", " + age.toMillis() + " ms old";
  }
}
