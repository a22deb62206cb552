package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The results of the requests that arrived after the warm-up. Immutable. */
public final class SimulationResult {
  private final long[] latencies;
  private final long requests;
  private final long errors;
  private final long shed;
  private final long hedges;
  private final Duration meanWait;
  private final double imbalance;
  private final double connections;
  private final long ejections;
  private final Map<Upstream, Long> requestsByUpstream = new LinkedHashMap<>();

  SimulationResult(List<Server> servers, RequestStats stats, double connections, long ejections) {
    this.ejections = ejections;
    this.connections = connections;
    latencies = stats.latencies.build().sorted().toArray();
    requests = stats.requests;
    errors = stats.errors;
    shed = stats.shed;
    hedges = stats.hedges;
    meanWait = Duration.ofNanos(Math.round(stats.waitedNanos / (double) Math.max(1, stats.served)));
    double busiest = 0;
    double work = 0;
    double workers = 0;
    for (int index = 0; index < servers.size(); index++) {
      Server server = servers.get(index);
      requestsByUpstream.put(server.upstream, stats.requestsTo[index]);
      busiest = Math.max(busiest, stats.workFor[index] / server.workers);
      work += stats.workFor[index];
      workers += server.workers;
    }
    imbalance = work == 0 ? 1 : busiest / (work / workers);
  }

  /** How many requests arrived. */
  public long requests() {
    return requests;
  }

  /** How many failed, timed out or found no upstream. */
  public long errors() {
    return errors;
  }

  /** How many of the errors were requests that a pool refused because of overload. */
  public long shed() {
    return shed;
  }

  /** How many second attempts were sent. A server works on one even after it has been cancelled. */
  public long hedges() {
    return hedges;
  }

  /**
   * The given quantile of the time from arrival to response: 0.99 gives p99. A request that timed
   * out counts with the time that it waited, and other errors do not count. Zero if no request
   * counts.
   */
  public Duration latency(double quantile) {
    int rank = (int) Math.ceil(Checks.fraction("the quantile", quantile) * latencies.length);
    return Duration.ofNanos(latencies.length == 0 ? 0 : latencies[Math.max(1, rank) - 1]);
  }

  /** The mean time from a request's arrival until a worker started on it. */
  public Duration meanWait() {
    return meanWait;
  }

  /**
   * The service time per worker given to the busiest server, divided by that of the whole fleet. It
   * is 1 when all workers were given the same.
   */
  public double imbalance() {
    return imbalance;
  }

  /**
   * How many different upstreams a balancer sent to, on average and warm-up included: the least
   * number of connections that it had to open.
   */
  public double connectionsPerBalancer() {
    return connections;
  }

  /** How many times a balancer ejected a member, warm-up included. Failed trials do not count. */
  public long ejections() {
    return ejections;
  }

  /** How many requests each upstream was sent, in the scenario's order. */
  public Map<Upstream, Long> requestsByUpstream() {
    return Collections.unmodifiableMap(requestsByUpstream);
  }

  /** The main figures, on one line. */
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "p50 %.1f ms, p99 %.1f ms, p99.9 %.1f ms, %d errors in %d requests, imbalance %.2f",
        millis(0.5),
        millis(0.99),
        millis(0.999),
        errors,
        requests,
        imbalance);
  }

  private double millis(double quantile) {
    return (double) latency(quantile).toNanos() / 1e6;
  }
}
