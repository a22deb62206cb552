package io.evenkeel.core.testing.simulation;

import java.util.random.RandomGenerator;

/**
 * Random variates. The JDK has these too, but does not specify its algorithms, so runs could differ
 * between JVMs.
 */
final class Draws {
  private Draws() {}

  /** Draws from the exponential distribution with mean 1. */
  static double exponential(RandomGenerator random) {
    return -StrictMath.log(1 - random.nextDouble());
  }

  /** Draws from the standard normal distribution, by the Box-Muller method. */
  static double normal(RandomGenerator random) {
    return StrictMath.sqrt(2 * exponential(random))
        * StrictMath.cos(2 * StrictMath.PI * random.nextDouble());
  }
}
