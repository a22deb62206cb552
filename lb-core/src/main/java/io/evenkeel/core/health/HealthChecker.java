package io.evenkeel.core.health;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/**
 * Probes one upstream once. The pool supplies the timer, the timeout and the thresholds.
 *
 * <pre>{@code
 * HealthChecker ping = probe -> client.pingAsync(probe.upstream().authority())
 *     .thenApply(pong -> pong.isLeader() ? ProbeResult.healthy() : ProbeResult.unhealthy("follower"));
 * }</pre>
 */
@FunctionalInterface
public interface HealthChecker {
  /**
   * Starts a probe. Called on the pool's scheduler, with no lock held; it must not block. An
   * exception, thrown or in the stage, is a failed probe. A stage that outlasts the timeout also
   * fails the probe, and is cancelled if it is a {@link Future}.
   */
  CompletionStage<ProbeResult> check(Probe probe);
}
