package io.evenkeel.core.testing.simulation;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The model of one upstream: workers that take requests from an unbounded queue, oldest first.
 *
 * <pre>{@code
 * Server server = Server.of(Upstream.of("a:80"), 4, ServiceTime.exponential(Duration.ofMillis(20)))
 *     .withPause(Duration.ofSeconds(10), Duration.ofSeconds(1));
 * }</pre>
 *
 * <p>Times count from the start of the run, warm-up included. One server's pauses, slowdowns and
 * outages must not overlap. Immutable.
 */
public final class Server {
  final Upstream upstream;
  final int workers;
  final ServiceTime serviceTime;
  final double failures;
  final Incidents incidents;
  final BiConsumer<Lease, ServerLoad> reports;

  private Server(
      Upstream upstream,
      int workers,
      ServiceTime serviceTime,
      double failures,
      Incidents incidents,
      BiConsumer<Lease, ServerLoad> reports) {
    this.upstream = upstream;
    this.workers = workers;
    this.serviceTime = serviceTime;
    this.failures = failures;
    this.incidents = incidents;
    this.reports = reports;
  }

  /** Makes a server that works on {@code workers} requests at once, and never fails. */
  public static Server of(Upstream upstream, int workers, ServiceTime serviceTime) {
    return new Server(
        requireNonNull(upstream),
        Checks.atLeast("workers", 1, workers),
        requireNonNull(serviceTime),
        0,
        Incidents.NONE,
        (lease, load) -> {});
  }

  /**
   * Returns a copy that fails this fraction of requests at once, as {@link Outcome#UNAVAILABLE}.
   */
  public Server withFailures(double fraction) {
    Checks.fraction("the fraction of failures", fraction);
    return new Server(upstream, workers, serviceTime, fraction, incidents, reports);
  }

  /** Returns a copy that for a time still accepts requests and passes probes, but does no work. */
  public Server withPause(Duration at, Duration length) {
    return with(incidents.plus(at, length, 0, false));
  }

  /** Returns a copy that for a time works at a fraction of its speed, as with cold caches. */
  public Server withSlowdown(Duration at, Duration length, double speed) {
    return with(incidents.plus(at, length, Checks.fraction("the speed", speed), false));
  }

  /**
   * Returns a copy that for a time fails probes and refuses requests, as {@link Outcome#FAILURE}.
   * It finishes those that it already holds.
   */
  public Server withOutage(Duration at, Duration length) {
    return with(incidents.plus(at, length, 1, true));
  }

  /**
   * Returns a copy that sends one more value with each successful response, through {@link
   * Lease#report}.
   */
  public <T> Server withReport(Key<T> key, Function<ServerLoad, T> figure) {
    requireNonNull(key);
    requireNonNull(figure);
    return new Server(
        upstream,
        workers,
        serviceTime,
        failures,
        incidents,
        reports.andThen((lease, load) -> lease.report(key, figure.apply(load))));
  }

  private Server with(Incidents more) {
    return new Server(upstream, workers, serviceTime, failures, more, reports);
  }

  /** The upstream's address. */
  @Override
  public String toString() {
    return upstream.toString();
  }
}
