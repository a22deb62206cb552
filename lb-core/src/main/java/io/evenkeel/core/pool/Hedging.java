package io.evenkeel.core.pool;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;

/**
 * When a request that is slow to be answered is also sent to a second member. The first good
 * response wins, and the other attempt is cancelled.
 *
 * <pre>{@code
 * UpstreamPool pool = UpstreamPool.builder("orders").hedging(Hedging.builder().build()).build();
 * }</pre>
 *
 * <p>A pool keeps one budget and one set of latencies for each of these objects, so make it once
 * and not for each request. Immutable.
 */
public final class Hedging {
  private static final Hedging OFF = builder().budget(0).build();

  final double budget;
  final Duration after;

  private Hedging(Builder builder) {
    budget = builder.budget;
    after = builder.after;
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Never hedges. */
  public static Hedging off() {
    return OFF;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private double budget = 0.05;
    private Duration after = Duration.ZERO;

    private Builder() {}

    /** How many hedges each request earns, from 0 to 1. Default 0.05. */
    public Builder budget(double perRequest) {
      budget = Checks.fraction("the hedging budget", perRequest);
      return this;
    }

    /**
     * Hedges after a fixed wait. By default the wait is a percentile of recent latencies, which
     * follows from the budget: the 96th for 0.05.
     */
    public Builder after(Duration wait) {
      after = Checks.positive("the wait before a hedge", wait);
      return this;
    }

    /** Makes a policy with the current settings. */
    public Hedging build() {
      return new Hedging(this);
    }
  }
}
