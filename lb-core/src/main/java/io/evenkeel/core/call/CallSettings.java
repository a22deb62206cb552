package io.evenkeel.core.call;

import io.evenkeel.core.call.internal.RetryBudget;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What all calls of one invoker share.
 *
 * @param timeout zero for none
 */
record CallSettings<R extends @Nullable Object>(
    UpstreamPool pool,
    Function<? super R, Outcome> results,
    Function<Throwable, Outcome> failures,
    Consumer<? super R> onDiscard,
    int attempts,
    RetryBudget budget,
    double retriesPerCall,
    Duration timeout,
    @Nullable ScheduledExecutorService scheduler,
    Executor executor) {
  private static final Logger LOG = LoggerFactory.getLogger(Invoker.class);

  void discard(R result) {
    try {
      onDiscard.accept(result);
    } catch (RuntimeException failure) {
      LOG.warn("Discarding a result from pool {} failed", pool.name(), failure);
    }
  }
}
