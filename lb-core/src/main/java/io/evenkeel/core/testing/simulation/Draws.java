package io.evenkeel.core.testing.simulation;

import java.util.random.RandomGenerator;

/** Random variates. The JDK has these too, but does not promise how it computes them. */
final class Draws {
  private Draws() {}

  /** With mean 1. */
  static double exponential(RandomGenerator random) {
    return -StrictMath.log(1 - random.nextDouble());
  }

  /** With mean 0 and deviation 1, by Box and Muller's method. */
  static double normal(RandomGenerator random) {
    return StrictMath.sqrt(2 * exponential(random))
        * StrictMath.cos(2 * StrictMath.PI * random.nextDouble());
  }
}
