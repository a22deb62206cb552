package io.evenkeel.netty.http.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** Counts open requests. A key is remembered only while it has one. */
final class ConcurrencyLimiter implements Limiter {
  private final int limit;
  private final Map<String, Integer> open = new HashMap<>();

  ConcurrencyLimiter(int limit) {
    this.limit = limit;
  }

  @Override
  public synchronized CompletionStage<Permit> acquire(String key) {
    if (open.getOrDefault(key, 0) >= limit) {
      return completedFuture(Permit.denied(Duration.ofSeconds(1)));
    }
    open.merge(key, 1, Integer::sum);
    return completedFuture(Permit.granted(() -> release(key)));
  }

  private synchronized void release(String key) {
    open.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
  }
}
