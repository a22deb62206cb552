package io.evenkeel.gateway.config;

import io.evenkeel.netty.connection.RetryPolicy;

/** Reads a pool's or a route's {@code retry}. */
final class Retries {
  private Retries() {}

  static RetryPolicy of(Section retry) {
    RetryPolicy.Builder policy = RetryPolicy.builder();
    retry
        .set("attempts", Value::integer, policy::attempts)
        .set("statuses", Statuses::of, policy::statuses)
        .set("on-timeout", Value::flag, policy::onTimeout)
        .set("deadline", Value::duration, policy::deadline);
    return policy.build();
  }
}
