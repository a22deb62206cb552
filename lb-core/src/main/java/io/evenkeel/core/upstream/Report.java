package io.evenkeel.core.upstream;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * A value that an upstream reported, and how long ago. Immutable.
 *
 * @param <T> the type of the value
 */
public final class Report<T> {
  private final T value;
  private final Duration age;

  private Report(T value, Duration age) {
    this.value = value;
    this.age = age;
  }

  /** Makes a report like those that {@link Member#report} returns. */
  public static <T> Report<T> of(T value, Duration age) {
    return new Report<>(requireNonNull(value), requireNonNull(age));
  }

  /** The reported value. */
  public T value() {
    return value;
  }

  /** How old the value was when this report was read from the member. */
  public Duration age() {
    return age;
  }

  @Override
  public String toString() {
    return value + ", " + age.toMillis() + " ms old";
  }
}
