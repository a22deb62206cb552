package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** How long one worker takes over one request, not counting the wait for a worker. */
@FunctionalInterface
public interface ServiceTime {
  /**
   * Draws a service time in nanoseconds, which must not be negative. Called on the thread that runs
   * the scenario. Use no other randomness, or runs will differ.
   */
  long nextNanos(RandomGenerator random);

  /** Returns a distribution that always gives the same time. */
  static ServiceTime fixed(Duration time) {
    long nanos = Checks.positive("the service time", time).toNanos();
    return random -> nanos;
  }

  /** Returns the exponential distribution, which queueing theory usually assumes. */
  static ServiceTime exponential(Duration mean) {
    long nanos = Checks.positive("the mean service time", mean).toNanos();
    return random -> Math.round(nanos * Draws.exponential(random));
  }

  /**
   * Returns a log-normal distribution: most requests near the mean, and a tail of slow ones.
   *
   * @param sigma the deviation of the time's logarithm, from 0 to 5. At 0.5 the 99th percentile is
   *     2.8 times the mean, and at 1 it is 6.2 times.
   */
  static ServiceTime logNormal(Duration mean, double sigma) {
    long nanos = Checks.positive("the mean service time", mean).toNanos();
    if (!(sigma >= 0 && sigma <= 5)) {
      throw new IllegalArgumentException("sigma must be from 0 to 5, not " + sigma);
    }
    return random -> Math.round(nanos * StrictMath.exp(sigma * (Draws.normal(random) - sigma / 2)));
  }
}
