package io.evenkeel.netty.connection;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When a request is tried again, and for how long.
 *
 * <pre>{@code
 * RetryPolicy retry = RetryPolicy.builder().onStatuses(status -> status == 503).onTimeout(true).build();
 * Backend backend = Backend.builder().retry(retry).build(pool);
 * }</pre>
 *
 * <p>A failed connect, and an idempotent request whose connection was lost, are always retried. A
 * retry after a status or a timeout adds to the load of upstreams that may be struggling already,
 * so it is off by default, is for idempotent requests only, and draws on the backend's budget.
 * Immutable.
 */
public final class RetryPolicy {
  private final int attempts;
  private final @Nullable IntPredicate statuses;
  private final boolean onTimeout;
  private final Duration deadline;

  private RetryPolicy(Builder builder) {
    attempts = builder.attempts;
    statuses = builder.statuses;
    onTimeout = builder.onTimeout;
    deadline = builder.deadline;
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** See {@link Builder#attempts}. */
  public int attempts() {
    return attempts;
  }

  /** Whether a response with this status is retried. */
  public boolean retriesStatus(int status) {
    return statuses != null && statuses.test(status);
  }

  /** See {@link Builder#onTimeout}. */
  public boolean retriesTimeout() {
    return onTimeout;
  }

  /** Whether any retry under this policy draws on the budget. */
  public boolean needsBudget() {
    return statuses != null || onTimeout;
  }

  /** See {@link Builder#deadline}; zero for none. */
  public Duration deadline() {
    return deadline;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private int attempts = 3;
    private @Nullable IntPredicate statuses;
    private boolean onTimeout;
    private Duration deadline = Duration.ZERO;

    private Builder() {}

    /** How often one request or connection may be tried, the first time included. Default 3. */
    public Builder attempts(int attempts) {
      this.attempts = Checks.between("attempts", 1, 100, attempts);
      return this;
    }

    /**
     * Retries these statuses on another upstream. If none is free, the client gets the response.
     */
    public Builder onStatuses(IntPredicate statuses) {
      // Asked now, so that no event loop runs the host's code.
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

    /** The settings as they now stand. */
    public RetryPolicy build() {
      return new RetryPolicy(this);
    }
  }
}
