package io.evenkeel.netty.connection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.upstream.BackendSettings;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pool, with the connections to its members and the rules for using them.
 *
 * <pre>{@code
 * Backend orders = Backend.builder().warmConnections(4).eventLoops(group).build(pool);
 * HttpProxy proxy = HttpProxy.builder().backend(orders).build();
 * }</pre>
 *
 * <p>Any number of proxies and routes may share one. Thread-safe.
 */
public sealed interface Backend extends AutoCloseable permits DefaultBackend {
  /** A backend with the default settings. The caller must close it. */
  static Backend of(UpstreamPool pool) {
    return builder().build(pool);
  }

  /** Starts from the default settings. */
  static Builder builder() {
    return new Builder();
  }

  /**
   * Takes the builder's settings in one step. Work in flight finishes under the old ones. Unused
   * connections are kept if the dialer is the same object, and are otherwise closed.
   */
  default void reconfigure(Builder settings) {
    ((PoolBackend) this).apply(settings.settings());
  }

  /** The pool that chooses the upstreams. */
  UpstreamPool pool();

  /**
   * Closes the warm and idle connections, and keeps no more. Work in flight goes on, and the pool
   * stays open. Does not wait.
   */
  @Override
  void close();

  /** Collects the settings. Not thread-safe. */
  final class Builder {

    private Dialer dialer = Dialer.builder().build();
    private Duration responseTimeout = Duration.ofMinutes(1);
    private Duration idleTimeout = Duration.ofSeconds(4);
    private RetryPolicy retry = RetryPolicy.builder().build();
    private double retryBudget = 0.2;
    private boolean closeOnUnhealthy;
    private Duration maxAge = Duration.ZERO;
    private @Nullable ToIntFunction<Upstream> warmConnections;
    private List<EventLoop> warmLoops = List.of();
    private IntFunction<Outcome> statusOutcomes = Outcome::ofHttpStatus;

    private Builder() {}

    /** How connections are opened. Default: a dialer with its default settings. */
    public Builder dialer(Dialer dialer) {
      this.dialer = requireNonNull(dialer);
      return this;
    }

    /**
     * The longest silence of an HTTP upstream, not a total. It does not run while an upload moves
     * or the client is the slow side. Default 60 s.
     */
    public Builder responseTimeout(Duration timeout) {
      responseTimeout = Checks.positive("the response timeout", timeout);
      return this;
    }

    /**
     * How long a used HTTP/1 connection is kept for the next request; zero keeps none. Default 4 s,
     * which is under the 5 s at which many servers close theirs.
     */
    public Builder idleTimeout(Duration timeout) {
      idleTimeout = Checks.notNegative("the idle timeout", timeout);
      return this;
    }

    /** When a request or connection is tried again. Default: {@link RetryPolicy}'s defaults. */
    public Builder retry(RetryPolicy retry) {
      this.retry = requireNonNull(retry);
      return this;
    }

    /**
     * How many retries after a status or a timeout each request earns. Twenty can be saved up.
     * Default 0.2.
     */
    public Builder retryBudget(double perRequest) {
      retryBudget = Checks.fraction("the retry budget", perRequest);
      return this;
    }

    /**
     * Whether all work on a member is aborted when its probes turn it unhealthy. By default it goes
     * on.
     */
    public Builder closeOnUnhealthy(boolean close) {
      closeOnUnhealthy = close;
      return this;
    }

    /**
     * Resets a TCP relay or upgraded connection at a random point in the last fifth of this age, so
     * that load spreads again after a scale-up. Default: no limit.
     */
    public Builder maxConnectionAge(Duration age) {
      maxAge = Checks.positive("max-connection-age", age);
      return this;
    }

    /**
     * Keeps spare connections open to each upstream ahead of traffic, and replaces them as they are
     * used. They are shared out among the {@link #eventLoops}, and are no limit on anything.
     * Default: none.
     */
    public Builder warmConnections(int perUpstream) {
      Checks.between("warm-connections", 0, 10_000, perUpstream);
      warmConnections = perUpstream == 0 ? null : upstream -> perUpstream;
      return this;
    }

    /**
     * As {@link #warmConnections(int)}, with a count for each upstream. Called on event loops; if
     * it throws, that upstream gets none.
     */
    public Builder warmConnections(ToIntFunction<Upstream> counts) {
      warmConnections = requireNonNull(counts);
      return this;
    }

    /** The group that serves the clients, on which warm connections are opened. */
    public Builder eventLoops(EventLoopGroup group) {
      List<EventLoop> loops = new ArrayList<>();
      group.forEach(loop -> loops.add((EventLoop) loop));
      warmLoops = List.copyOf(loops);
      return this;
    }

    /**
     * What an HTTP status says of the upstream. For gRPC it is asked about 503 for UNAVAILABLE, and
     * 500 for UNKNOWN, INTERNAL and DATA_LOSS. Called on event loops. By default 502, 503 and 504
     * are {@link Outcome#UNAVAILABLE}, other 5xx {@link Outcome#ERROR}, and the rest {@link
     * Outcome#SUCCESS}.
     */
    public Builder statusOutcomes(IntFunction<Outcome> outcomes) {
      statusOutcomes = requireNonNull(outcomes);
      return this;
    }

    /**
     * Makes a backend and starts opening its warm connections. The caller must close it.
     *
     * @throws IllegalStateException if there are warm connections but no event loops, or a PROXY
     *     header to send
     */
    public Backend build(UpstreamPool pool) {
      DefaultBackend backend = new DefaultBackend(pool, settings());
      backend.start();
      return backend;
    }

    private BackendSettings settings() {
      if (warmConnections != null && warmLoops.isEmpty()) {
        throw new IllegalStateException("warm connections need eventLoops(group) to be opened on");
      }
      if (warmConnections != null && ((SocketDialer) dialer).sendsProxyHeader()) {
        throw new IllegalStateException(
            "a connection that begins with a client's PROXY header cannot be warm");
      }
      return new BackendSettings(
          (SocketDialer) dialer,
          responseTimeout.toNanos(),
          idleTimeout.toNanos(),
          ((RetryRules.Source) retry).rules(),
          retryBudget,
          closeOnUnhealthy,
          maxAge.toNanos(),
          requireNonNullElse(warmConnections, upstream -> 0),
          warmConnections == null ? List.of() : warmLoops,
          statusOutcomes);
    }
  }
}
