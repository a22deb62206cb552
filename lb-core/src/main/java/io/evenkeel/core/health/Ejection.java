package io.evenkeel.core.health;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passive health checking: the rules by which failures of real traffic take a member out of
 * rotation.
 *
 * <pre>{@code
 * Ejection quick = Ejection.builder().consecutiveFailures(3).duration(Duration.ofSeconds(5)).build();
 * }</pre>
 *
 * <p>A member that cannot be reached several times in a row is ejected at once. Other faults may be
 * the requests' doing, so several in a row, or far more than its peers have, only make a member
 * suspect. Some of its requests then go to peers, and it is ejected if they serve what it fails.
 *
 * <p>When its time is up, an ejected member gets one trial request. If that fails, or the member is
 * soon ejected again, the time doubles. An ejected member still serves when no other can, and
 * returns as soon as it does so successfully. Immutable.
 */
public final class Ejection {

  private static final Duration DEFAULT_DURATION = Duration.ofSeconds(30);
  private static final Duration OUTAGE_DURATION = Duration.ofSeconds(1);
  private static final Duration MAX_OUTAGE_DURATION = Duration.ofSeconds(10);
  private final boolean enabled;
  private final int consecutiveFailures;
  private final Duration window;
  private final int minVolume;
  private final double excessFailureRate;
  private final Duration duration;
  private final Duration maxDuration;

  private Ejection(Builder builder, boolean enabled) {
    this.enabled = enabled;
    consecutiveFailures = builder.consecutiveFailures;
    window = builder.window;
    minVolume = builder.minVolume;
    excessFailureRate = builder.excessFailureRate;
    duration = builder.duration;
    maxDuration = builder.longest();
  }

  /** Returns a builder with the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns settings that never eject a member. */
  public static Ejection off() {
    return new Ejection(builder(), false);
  }

  /** Whether members can be ejected. This is false only for {@link #off()}. */
  public boolean isEnabled() {
    return enabled;
  }

  /** See {@link Builder#consecutiveFailures}. */
  public int consecutiveFailures() {
    return consecutiveFailures;
  }

  /** See {@link Builder#window}. */
  public Duration window() {
    return window;
  }

  /** See {@link Builder#minVolume}. */
  public int minVolume() {
    return minVolume;
  }

  /** See {@link Builder#excessFailureRate}. */
  public double excessFailureRate() {
    return excessFailureRate;
  }

  /** See {@link Builder#duration}. */
  public Duration duration() {
    return duration;
  }

  /** See {@link Builder#maxDuration}. */
  public Duration maxDuration() {
    return maxDuration;
  }

  /**
   * How long the first ejection of a member that served nothing lasts: 1 s, or the {@linkplain
   * Builder#duration duration} if that is not the default.
   */
  public Duration outageDuration() {
    return duration.equals(DEFAULT_DURATION) ? OUTAGE_DURATION : duration;
  }

  /**
   * The longest time between the trials of a member that served nothing: 10 s, or the {@linkplain
   * Builder#maxDuration maximum} if the duration is not the default.
   */
  public Duration maxOutageDuration() {
    return duration.equals(DEFAULT_DURATION) ? MAX_OUTAGE_DURATION : maxDuration;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private int consecutiveFailures = 5;
    private Duration window = Duration.ofSeconds(30);
    private int minVolume = 20;
    private double excessFailureRate = 0.25;
    private Duration duration = DEFAULT_DURATION;
    private @Nullable Duration maxDuration;

    private Builder() {}

    /** How many faults in a row eject an unreachable member, or make another suspect. Default 5. */
    public Builder consecutiveFailures(int count) {
      consecutiveFailures = Checks.atLeast("consecutive-failures", 1, count);
      return this;
    }

    /** The period over which failure rates are measured. Default 30 s. */
    public Builder window(Duration window) {
      this.window = Checks.positive("window", window);
      return this;
    }

    /** How many results a member needs in the window before its rate counts. Default 20. */
    public Builder minVolume(int results) {
      minVolume = Checks.atLeast("min-volume", 1, results);
      return this;
    }

    /**
     * By how much a member's failure rate must exceed its peers', beyond what chance explains. A
     * value of 1 turns ejection by failure rate off. Default 0.25.
     */
    public Builder excessFailureRate(double excess) {
      excessFailureRate = Checks.fraction("excess-failure-rate", excess);
      return this;
    }

    /**
     * How long the first ejection lasts. Default 30 s. With the default, a member that served
     * nothing is tried sooner: after 1 s, and then at least every 10 s.
     */
    public Builder duration(Duration duration) {
      this.duration = Checks.positive("duration", duration);
      return this;
    }

    /**
     * The longest time that a repeated ejection may last. Default 300 s, or the duration if that is
     * longer.
     */
    public Builder maxDuration(Duration maxDuration) {
      this.maxDuration = Checks.positive("max-duration", maxDuration);
      return this;
    }

    /** Returns an immutable copy of the current settings. */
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
