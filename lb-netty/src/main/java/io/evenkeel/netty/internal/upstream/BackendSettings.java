package io.evenkeel.netty.internal.upstream;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One generation of a backend's settings. */
public record BackendSettings(
    SocketDialer dialer,
    long responseNanos,
    long idleNanos,
    RetryRules retry,
    double retryBudget,
    boolean closeOnUnhealthy,
    long maxAgeNanos,
    ToIntFunction<Upstream> warmConnections,
    List<EventLoop> warmLoops,
    IntFunction<Outcome> statusOutcomes) {
  private static final Logger LOG = LoggerFactory.getLogger(BackendSettings.class);

  public BackendSettings withDialer(SocketDialer other) {
    return new BackendSettings(
        other,
        responseNanos,
        idleNanos,
        retry,
        retryBudget,
        closeOnUnhealthy,
        maxAgeNanos,
        warmConnections,
        warmLoops,
        statusOutcomes);
  }

  /** The outcome to report for a status. CANCELLED if the application's function fails. */
  public Outcome outcomeOf(int status) {
    try {
      return requireNonNull(statusOutcomes.apply(status));
    } catch (RuntimeException failure) {
      LOG.warn("Classifying status {} failed", status, failure);
      return Outcome.CANCELLED;
    }
  }

  /**
   * One loop's share of an upstream's warm connections. Which loops get the remainder depends on
   * the upstream, so that it is spread evenly.
   */
  int warmShare(EventLoop loop, Upstream upstream) {
    int index = warmLoops.indexOf(loop);
    if (index < 0) {
      return 0;
    }
    int loops = warmLoops.size();
    int place = Math.floorMod(index + upstream.hashCode(), loops);
    int count = warmCount(upstream);
    return count / loops + (place < count % loops ? 1 : 0);
  }

  /** The number of warm connections for an upstream. Zero if the application's function fails. */
  private int warmCount(Upstream upstream) {
    try {
      return Math.max(0, warmConnections.applyAsInt(upstream));
    } catch (RuntimeException failure) {
      LOG.warn("Counting the warm connections to {} failed", upstream, failure);
      return 0;
    }
  }
}
