package io.evenkeel.core.health;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;

/**
 * Active health checking: a {@link HealthChecker}, how often to run it, and how many results change
 * a member's health.
 *
 * <pre>{@code
 * HealthCheck check = HealthCheck.builder().interval(Duration.ofSeconds(1)).fall(2).build(checker);
 * }</pre>
 *
 * <p>A new member is probed at once, and that first result alone sets its health. Immutable.
 */
public final class HealthCheck {
  private final HealthChecker checker;
  private final Duration interval;
  private final Duration timeout;
  private final double jitter;
  private final int rise;
  private final int fall;
  private final boolean failOpen;

  private HealthCheck(Builder builder, HealthChecker checker) {
    this.checker = requireNonNull(checker);
    interval = builder.interval;
    timeout = builder.timeout;
    jitter = builder.jitter;
    rise = builder.rise;
    fall = builder.fall;
    failOpen = builder.failOpen;
  }

  /** Returns a health check that runs the checker with the default settings. */
  public static HealthCheck of(HealthChecker checker) {
    return builder().build(checker);
  }

  /** Returns a builder with the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** The checker that makes each probe. */
  public HealthChecker checker() {
    return checker;
  }

  /** See {@link Builder#interval}. */
  public Duration interval() {
    return interval;
  }

  /** See {@link Builder#timeout}. */
  public Duration timeout() {
    return timeout;
  }

  /** See {@link Builder#jitter}. */
  public double jitter() {
    return jitter;
  }

  /** See {@link Builder#rise}. */
  public int rise() {
    return rise;
  }

  /** See {@link Builder#fall}. */
  public int fall() {
    return fall;
  }

  /** See {@link Builder#failOpen}. */
  public boolean failOpen() {
    return failOpen;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private Duration interval = Duration.ofSeconds(5);
    private Duration timeout = Duration.ofSeconds(2);
    private double jitter = 0.1;
    private int rise = 2;
    private int fall = 3;
    private boolean failOpen;

    private Builder() {}

    /** The pause between the end of a member's probe and the start of its next. Default 5 s. */
    public Builder interval(Duration interval) {
      this.interval = Checks.positive("interval", interval);
      return this;
    }

    /** How long a probe may take before it counts as failed. Default 2 s. */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.positive("timeout", timeout);
      return this;
    }

    /** By what fraction each pause varies either way, so that probes drift apart. Default 0.1. */
    public Builder jitter(double jitter) {
      this.jitter = Checks.fraction("jitter", jitter);
      return this;
    }

    /** How many probes in a row an unhealthy member must pass to become healthy. Default 2. */
    public Builder rise(int rise) {
      this.rise = Checks.atLeast("rise", 1, rise);
      return this;
    }

    /** How many probes in a row a healthy member must fail to become unhealthy. Default 3. */
    public Builder fall(int fall) {
      this.fall = Checks.atLeast("fall", 1, fall);
      return this;
    }

    /** Whether unhealthy members serve when no other can. By default the pool refuses instead. */
    public Builder failOpen(boolean failOpen) {
      this.failOpen = failOpen;
      return this;
    }

    /** Returns a health check that runs the checker with the current settings. */
    public HealthCheck build(HealthChecker checker) {
      return new HealthCheck(this, checker);
    }
  }
}
