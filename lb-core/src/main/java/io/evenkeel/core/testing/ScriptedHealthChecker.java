package io.evenkeel.core.testing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * A checker that answers as a test tells it to. Every upstream passes until told otherwise.
 *
 * <pre>{@code
 * ScriptedHealthChecker checker = new ScriptedHealthChecker();
 * UpstreamPool pool = builder.scheduler(time).healthCheck(HealthCheck.of(checker)).build();
 * checker.fail(upstream, "status 500");
 * time.advance(Duration.ofSeconds(20));
 * }</pre>
 *
 * <p>Not thread-safe.
 */
public final class ScriptedHealthChecker implements HealthChecker {
  /**
   * The remaining results for each upstream. The last one repeats, and an empty script makes probes
   * hang.
   */
  private final Map<Upstream, Deque<ProbeResult>> scripts = new HashMap<>();

  private final Map<Upstream, Integer> probes = new HashMap<>();

  /** Starts with every upstream passing. */
  public ScriptedHealthChecker() {}

  /** From now on the upstream's probes pass. */
  public ScriptedHealthChecker pass(Upstream upstream) {
    return script(upstream, ProbeResult.healthy());
  }

  /** From now on the upstream's probes fail. */
  public ScriptedHealthChecker fail(Upstream upstream, String reason) {
    return script(upstream, ProbeResult.unhealthy(reason));
  }

  /** From now on the upstream's probes never end. */
  public ScriptedHealthChecker hang(Upstream upstream) {
    scripts.put(upstream, new ArrayDeque<>());
    return this;
  }

  /** The upstream's next probes get these results, and later ones the last of them. */
  public ScriptedHealthChecker script(Upstream upstream, ProbeResult first, ProbeResult... more) {
    Deque<ProbeResult> script = new ArrayDeque<>(List.of(more));
    script.addFirst(first);
    scripts.put(upstream, script);
    return this;
  }

  /** How often the upstream has been probed. */
  public int probes(Upstream upstream) {
    return probes.getOrDefault(upstream, 0);
  }

  @Override
  public CompletionStage<ProbeResult> check(Probe probe) {
    probes.merge(probe.upstream(), 1, Integer::sum);
    Deque<ProbeResult> script = scripts.get(probe.upstream());
    if (script == null) {
      return completedFuture(ProbeResult.healthy());
    }
    return script.isEmpty()
        ? new CompletableFuture<>()
        : completedFuture(script.size() > 1 ? script.removeFirst() : script.getFirst());
  }
}
