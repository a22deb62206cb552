package io.evenkeel.core.health;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passive checking: when the outcomes of real traffic take a member out of rotation.
 *
 * <pre>{@code
 * Ejection quick = Ejection.builder().consecutiveFailures(3).duration(Duration.ofSeconds(5)).build();
 * }</pre>
 *
 * <p>When its time is up, an ejected member gets one trial request. If that fails, or the member is
 * ejected again before it has been well for {@link Builder#maxDuration}, the time doubles. An
 * ejected member still serves when no other can, and returns as soon as it does so successfully.
 * Immutable.
 */
public final class Ejection {
  private final boolean enabled;
  private final int consecutiveFailures;
  private final Duration duration;
  private final Duration maxDuration;

  private Ejection(Builder builder, boolean enabled) {
    this.enabled = enabled;
    consecutiveFailures = builder.consecutiveFailures;
    duration = builder.duration;
    maxDuration = builder.longest();
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Never ejects. */
  public static Ejection off() {
    return new Ejection(builder(), false);
  }

  /** False for {@link #off()}. */
  public boolean isEnabled() {
    return enabled;
  }

  /** See {@link Builder#consecutiveFailures}. */
  public int consecutiveFailures() {
    return consecutiveFailures;
  }

  /** See {@link Builder#duration}. */
  public Duration duration() {
    return duration;
  }

  /** See {@link Builder#maxDuration}. */
  public Duration maxDuration() {
    return maxDuration;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private int consecutiveFailures = 5;
    private Duration duration = Duration.ofSeconds(30);
    private @Nullable Duration maxDuration;

    private Builder() {}

    /** How many failures in a row eject a member. Default 5. */
    public Builder consecutiveFailures(int count) {
      consecutiveFailures = Checks.atLeast("consecutive-failures", 1, count);
      return this;
    }

    /** How long the first ejection lasts. Default 30 s. */
    public Builder duration(Duration duration) {
      this.duration = Checks.positive("duration", duration);
      return this;
    }

    /** How long repeated ejections may grow. Default 300 s, or the duration if that is longer. */
    public Builder maxDuration(Duration maxDuration) {
      this.maxDuration = Checks.positive("max-duration", maxDuration);
      return this;
    }

    /** The settings as they now stand. */
    public Ejection build() {
      if (longest().compareTo(duration) < 0) {
        throw new IllegalArgumentException(
            "max-duration must not be shorter than duration, which is " + Text.of(duration));
      }
      return new Ejection(this, true);
    }

    private Duration longest() {
      return maxDuration != null
          ? maxDuration
          : Collections.max(List.of(duration, Duration.ofMinutes(5)));
    }
  }
}
