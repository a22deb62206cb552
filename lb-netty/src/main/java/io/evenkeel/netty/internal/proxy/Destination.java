package io.evenkeel.netty.internal.proxy;

import io.evenkeel.core.pool.Hedging;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.RetryRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one route does with its requests. Zero for a timeout, or no retry policy, leaves that to the
 * proxy or the backend.
 *
 * @param hedging null leaves that to the pool
 * @param idempotent whether every request is safe to repeat, whatever its method
 * @param listener null only if nobody listens to the proxy at all
 */
public record Destination(
    String name,
    @Nullable PoolBackend backend,
    List<Filter> filters,
    @Nullable RequestKey hashKey,
    long responseNanos,
    long idleNanos,
    @Nullable RetryRules retry,
    @Nullable Hedging hedging,
    boolean idempotent,
    int priority,
    @Nullable AccessListener listener,
    Headroom headroom) {

  long idleNanosOr(long usual) {
    return idleNanos > 0 ? idleNanos : usual;
  }

  /** For requests that no route matches, which a filter may yet give a backend. */
  public static Destination unrouted(@Nullable AccessListener listener) {
    return new Destination(
        AccessListeners.NO_ROUTE,
        null,
        List.of(),
        null,
        0,
        0,
        null,
        null,
        false,
        0,
        listener,
        new Headroom());
  }
}
