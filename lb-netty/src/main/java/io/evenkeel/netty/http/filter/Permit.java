package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link Limiter}'s decision on one request. Immutable. */
public final class Permit {
  private static final Permit FREE = new Permit(null, () -> {});

  private final @Nullable Duration retryAfter;
  private final Runnable onRelease;

  private Permit(@Nullable Duration retryAfter, Runnable onRelease) {
    this.retryAfter = retryAfter;
    this.onRelease = onRelease;
  }

  /** The request may pass. */
  public static Permit granted() {
    return FREE;
  }

  /**
   * The request may pass. The action runs once when it has ended, on any thread, and must not
   * block.
   */
  public static Permit granted(Runnable onRelease) {
    return new Permit(null, requireNonNull(onRelease));
  }

  /** The request gets 429, and is told to come back after this long. */
  public static Permit denied(Duration retryAfter) {
    return new Permit(Checks.notNegative("the wait", retryAfter), FREE.onRelease);
  }

  /** How long the client should wait, or empty if the request may pass. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** Says that the request has ended. {@link Filters#limit} calls it once. */
  public void release() {
    onRelease.run();
  }
}
