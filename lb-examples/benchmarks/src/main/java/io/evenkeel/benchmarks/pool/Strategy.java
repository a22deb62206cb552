package io.evenkeel.benchmarks.pool;

import io.evenkeel.core.balancer.Balancer;
import java.util.Locale;

/** The built-in strategies. Public, like the benchmarks, for the code that JMH generates. */
public enum Strategy {
  LEAST_CONNECTIONS,
  ADAPTIVE,
  ROUND_ROBIN,
  RANDOM,
  TWO_CHOICES,
  PEAK_EWMA,
  CONSISTENT_HASH,
  BOUNDED_HASH;

  Balancer balancer() {
    return switch (this) {
      case LEAST_CONNECTIONS -> Balancer.leastConnections();
      case ADAPTIVE -> Balancer.adaptive();
      case ROUND_ROBIN -> Balancer.roundRobin();
      case RANDOM -> Balancer.random();
      case TWO_CHOICES -> Balancer.twoChoices();
      case PEAK_EWMA -> Balancer.peakEwma();
      case CONSISTENT_HASH -> Balancer.consistentHash();
      case BOUNDED_HASH -> Balancer.consistentHash(1.25);
    };
  }

  boolean usesKeys() {
    return this == CONSISTENT_HASH || this == BOUNDED_HASH;
  }

  /** Its name on the command line and in the table. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
