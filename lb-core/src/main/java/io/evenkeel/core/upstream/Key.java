package io.evenkeel.core.upstream;

import static java.util.Objects.requireNonNull;

/**
 * Names a typed value: an attribute of a request, or a value that upstreams report.
 *
 * <pre>{@code
 * static final Key<Double> CPU = Key.named("cpu");
 * }</pre>
 *
 * <p>Two keys are the same only if they are one object, so keep each in a constant. Immutable.
 *
 * @param <T> the type of the value
 */
@SuppressWarnings("UnusedTypeParameter") // T types the methods that take a key
public final class Key<T> {
  private final String name;

  private Key(String name) {
    this.name = name;
  }

  /** Makes a new key. The name appears only in {@link #toString()}. */
  public static <T> Key<T> named(String name) {
    return new Key<>(requireNonNull(name));
  }

  @Override
  public String toString() {
    return name;
  }
}
