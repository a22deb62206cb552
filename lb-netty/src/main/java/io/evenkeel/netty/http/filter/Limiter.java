package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/**
 * Decides whether one more request under a key may pass; see {@link Filters#limit}. The built-in
 * limiters count in this process. Implement this to count in a store that several share.
 */
@FunctionalInterface
public interface Limiter {
  /** Called on event loops, so it must not block. If the stage fails, the client gets 502. */
  CompletionStage<Permit> acquire(String key);

  /** Allows {@code count} requests per key in each period, which may all come at once. */
  static Limiter rate(int count, Duration period) {
    return rate(count, period, count);
  }

  /**
   * Allows {@code count} requests per key in each period, and at most {@code burst} at once. It
   * remembers the 100,000 keys most recently seen.
   */
  static Limiter rate(int count, Duration period, int burst) {
    return new RateLimiter(count, period, burst, System::nanoTime);
  }

  /** Allows this many open requests per key. */
  static Limiter concurrent(int limit) {
    return new ConcurrencyLimiter(Checks.atLeast("the number of requests", 1, limit));
  }
}
