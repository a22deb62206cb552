package io.evenkeel.core.health.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Probes one upstream until stopped, and reports when its health changes.
 *
 * <p>One probe is open at a time, and each step happens before the next through the scheduler or
 * the probe's future, so the counters need no lock.
 */
public final class ProbeLoop {
  private static final Logger LOG = LoggerFactory.getLogger(ProbeLoop.class);

  /**
   * Receives the first conclusive result, each later one that changes the upstream's health, and
   * every pass of a healthy upstream.
   */
  @FunctionalInterface
  public interface Listener {
    void onHealth(ProbeLoop source, ProbeResult result, String reason);
  }

  /**
   * What the probes have shown so far.
   *
   * <pre>
   * UNKNOWN   → HEALTHY, UNHEALTHY  the first conclusive result, or assume()
   * HEALTHY   → UNHEALTHY           "fall" failed probes in a row
   * UNHEALTHY → HEALTHY             "rise" passed probes in a row
   * </pre>
   */
  private enum Health {
    UNKNOWN,
    HEALTHY,
    UNHEALTHY;

    static Health of(boolean healthy) {
      return healthy ? HEALTHY : UNHEALTHY;
    }
  }

  private volatile HealthCheck settings;
  private final Supplier<Upstream> upstream;
  private final ScheduledExecutorService scheduler;
  private final SplittableRandom random;
  private final Listener listener;
  private final Runnable afterProbe;

  private Health health = Health.UNKNOWN;
  private int contraryResults;

  private volatile boolean stopped;
  private volatile @Nullable Future<?> nextProbe;
  private volatile @Nullable Future<?> openProbe;

  public ProbeLoop(
      HealthCheck settings,
      Supplier<Upstream> upstream,
      ScheduledExecutorService scheduler,
      long seed,
      Listener listener,
      Runnable afterProbe) {
    this.settings = settings;
    this.upstream = upstream;
    this.scheduler = scheduler;
    this.random = new SplittableRandom(seed);
    this.listener = listener;
    this.afterProbe = afterProbe;
  }

  /** Replaces the settings. A probe that is already scheduled keeps its start time. */
  public void configure(HealthCheck settings) {
    this.settings = settings;
  }

  public boolean runsOn(ScheduledExecutorService other) {
    return scheduler.equals(other);
  }

  /**
   * Takes over the health that an earlier loop found, so that the thresholds apply to the first
   * result too. Call this before {@link #start()}.
   */
  public void assume(boolean wasHealthy) {
    health = Health.of(wasHealthy);
  }

  public void start() {
    nextProbe = schedule(this::probe, 0);
  }

  /**
   * Stops probing. Cancelling an open probe may run the checker's code, so call this with no lock
   * held.
   */
  public void stop() {
    stopped = true;
    cancel(nextProbe);
    cancel(openProbe);
  }

  private void probe() {
    CompletableFuture<ProbeResult> result = new CompletableFuture<>();
    openProbe = result;
    if (stopped) {
      return;
    }
    Duration timeout = settings.timeout();
    Future<?> timer =
        schedule(
            () -> result.complete(ProbeResult.unhealthy("no answer in " + Text.of(timeout))),
            timeout.toNanos());
    result.whenComplete((found, cancelled) -> cancel(timer));
    result.thenAccept(this::record);
    try {
      CompletionStage<ProbeResult> check =
          settings.checker().check(Probe.of(upstream.get(), timeout));
      check
          .thenApply(found -> requireNonNull(found, "the checker gave no result"))
          .exceptionally(this::resultOf)
          .thenAccept(result::complete);
      if (check instanceof Future<?> work) {
        result.whenComplete((found, cancelled) -> cancel(work));
      }
    } catch (Throwable failure) {
      result.complete(resultOf(failure));
    }
  }

  /** A lack of memory in this process says nothing of the upstream. */
  private ProbeResult resultOf(Throwable failure) {
    if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
      LOG.warn("Probing {} failed", upstream.get(), failure);
      return ProbeResult.inconclusive(Text.of(failure));
    }
    return ProbeResult.unhealthy(Text.of(failure));
  }

  private void record(ProbeResult result) {
    if (result.isConclusive()) {
      count(result);
    }
    scheduleNext();
    // afterProbe runs application callbacks. It comes last so that a slow one cannot stop the
    // probes.
    afterProbe.run();
  }

  private void count(ProbeResult result) {
    boolean healthy = result.isHealthy();
    contraryResults = Health.of(healthy) == health ? 0 : contraryResults + 1;
    if (health == Health.UNKNOWN
        || (healthy && health == Health.HEALTHY)
        || contraryResults >= (healthy ? settings.rise() : settings.fall())) {
      String probes = contraryResults > 1 ? contraryResults + " probes in a row" : "a probe";
      health = Health.of(healthy);
      contraryResults = 0;
      listener.onHealth(
          this, result, healthy ? "passed " + probes : "failed " + probes + ": " + result.reason());
    }
  }

  private void scheduleNext() {
    double stretch = 1 + settings.jitter() * (2 * random.nextDouble() - 1);
    nextProbe = schedule(this::probe, (long) (settings.interval().toNanos() * stretch));
    if (stopped) {
      cancel(nextProbe);
    }
  }

  private @Nullable Future<?> schedule(Runnable task, long nanos) {
    try {
      return scheduler.schedule(task, nanos, NANOSECONDS);
    } catch (RejectedExecutionException rejected) {
      if (!stopped) {
        LOG.warn("Probes of {} end: the scheduler takes no more tasks", upstream.get());
      }
      return null;
    }
  }

  private static void cancel(@Nullable Future<?> future) {
    if (future != null) {
      future.cancel(false);
    }
  }
}
