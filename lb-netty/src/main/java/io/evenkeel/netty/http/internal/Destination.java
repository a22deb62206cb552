package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.RetryRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one route does with its requests. Zero for a timeout, or no retry policy, leaves that to the
 * proxy or the backend.
 */
public record Destination(
    String name,
    @Nullable PoolBackend backend,
    List<Filter> filters,
    @Nullable RequestKey hashKey,
    long responseNanos,
    long idleNanos,
    @Nullable RetryRules retry,
    @Nullable AccessListener listener) {

  /** For a request that no route matches, which a filter may yet have given a backend. */
  public static final Destination NONE =
      new Destination("-", null, List.of(), null, 0, 0, null, null);
}
