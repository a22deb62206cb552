package io.evenkeel.netty.connection;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.internal.upstream.RetryRules;
import java.time.Duration;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When a request is tried again, and for how long.
 *
 * <pre>{@code
 * RetryPolicy retry = RetryPolicy.builder().statuses(status -> status == 503).onTimeout(true).build();
 * Backend backend = Backend.builder().retry(retry).build(pool);
 * }</pre>
 *
 * <p>A failed connect, and an idempotent request whose connection was lost, are always retried. A
 * retry after a status or a timeout adds to the load of upstreams that may be struggling already,
 * so it is off by default, is for idempotent requests only, and draws on the backend's budget.
 * Immutable.
 */
public sealed interface RetryPolicy permits DefaultRetryPolicy {

  /** Starts from the default settings. */
  static Builder builder() {
    return new Builder();
  }

  /** Collects the settings. Not thread-safe. */
  final class Builder {
    private int attempts = 3;
    private @Nullable IntPredicate statuses;
    private boolean onTimeout;
    private Duration deadline = Duration.ZERO;

    private Builder() {}

    /**
     * How often one request or connection may be tried, the first time and hedges included. Default
     * 3.
     */
    public Builder attempts(int attempts) {
      this.attempts = Checks.between("attempts", 1, 100, attempts);
      return this;
    }

    /**
     * Retries these statuses on another upstream. If none is free, the client gets the response.
     */
    public Builder statuses(IntPredicate statuses) {
      // The predicate is evaluated now, so that no event loop runs the application's code.
      BitSet chosen = new BitSet();
      IntStream.range(200, 1000).filter(statuses).forEach(chosen::set);
      this.statuses = chosen::get;
      return this;
    }

    /** Retries on another upstream when the response timeout passes before any response. */
    public Builder onTimeout(boolean retry) {
      onTimeout = retry;
      return this;
    }

    /**
     * Bounds an HTTP request from the end of its filters to the last byte of its response, with all
     * waits and attempts. It does not bound a tunnel. Default: no bound.
     */
    public Builder deadline(Duration total) {
      deadline = Checks.positive("the deadline", total);
      return this;
    }

    /** Makes a policy with the current settings. */
    public RetryPolicy build() {
      return new DefaultRetryPolicy(new RetryRules(attempts, statuses, onTimeout, deadline));
    }
  }
}
