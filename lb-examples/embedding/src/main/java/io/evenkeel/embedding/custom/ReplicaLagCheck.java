package io.evenkeel.embedding.custom;

import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * Takes a replica out of rotation while it is too far behind its primary. The pool supplies the
 * timer, the timeout and the thresholds, and counts a failed query as a failed probe.
 *
 * @param queryLag asks one replica, through the host's own driver; it must not block
 * @param limit the most that a healthy replica may be behind
 */
public record ReplicaLagCheck(
    Function<Upstream, CompletionStage<Duration>> queryLag, Duration limit)
    implements HealthChecker {

  @Override
  public CompletionStage<ProbeResult> check(Probe probe) {
    return queryLag
        .apply(probe.upstream())
        .thenApply(
            lag ->
                lag.compareTo(limit) <= 0
                    ? ProbeResult.healthy()
                    : ProbeResult.unhealthy(lag.toMillis() + " ms behind its primary"));
  }
}
