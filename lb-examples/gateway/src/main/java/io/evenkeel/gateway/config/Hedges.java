package io.evenkeel.gateway.config;

import io.evenkeel.core.pool.Hedging;

/** Reads a pool's or a route's {@code hedge}. */
final class Hedges {
  private Hedges() {}

  static Hedging of(Value value) {
    Hedging.Builder hedging = Hedging.builder();
    if (value instanceof Value.Scalar && !value.isBlank()) {
      return value.flag() ? hedging.build() : Hedging.off();
    }
    value
        .section("budget", "after")
        .set("budget", Value::number, hedging::budget)
        .set("after", Value::duration, hedging::after);
    return hedging.build();
  }
}
