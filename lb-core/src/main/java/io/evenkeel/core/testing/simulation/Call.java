package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request, from its arrival until its client has a response or gives up. */
final class Call {
  /**
   * What a request asks of a server.
   *
   * @param bad whether every server fails it
   * @param quiet how long its response stays open after it has begun
   */
  record Demand(double cost, boolean bad, Duration quiet) {}

  /** As many as the proxies allow by default. */
  private static final int MOST_ATTEMPTS = 3;

  final Demand demand;

  /** The statistics that this request counts toward: those of the warm-up or of the measurement. */
  final RequestStats stats;

  private final Events events;
  private final long arrivedAt;
  private final Function<Lease, RunningServer> servers;

  /**
   * The leases of the open attempts, oldest first. It is empty once the client's wait has ended.
   */
  private final List<Lease> open = new ArrayList<>(1);

  private @Nullable Future<?> timer;
  private @Nullable Future<?> hedgeTimer;
  private boolean begun;

  Call(
      Events events,
      long arrivedAt,
      Demand demand,
      RequestStats stats,
      Function<Lease, RunningServer> servers) {
    this.events = events;
    this.arrivedAt = arrivedAt;
    this.demand = demand;
    this.stats = stats;
    this.servers = servers;
  }

  void start(Lease lease, Scenario scenario) {
    if (scenario.timeout != null) {
      long due = events.now() + scenario.timeout.toNanos();
      timer = events.at(due, () -> finish(Outcome.TIMEOUT, scenario.givingUp));
    }
    send(lease);
    scheduleHedge();
  }

  private void send(Lease lease) {
    open.add(lease);
    servers.apply(lease).accept(this, lease);
  }

  private void scheduleHedge() {
    long nanos = open.size() < MOST_ATTEMPTS ? open.get(0).nanosUntilHedge() : -1;
    hedgeTimer = nanos < 0 ? null : events.at(events.now() + nanos, this::hedge);
  }

  private void hedge() {
    open.get(0)
        .tryHedge()
        .ifPresent(
            lease -> {
              stats.hedges++;
              send(lease);
            });
    scheduleHedge();
  }

  void beginService() {
    if (!begun) {
      begun = true;
      stats.waited(events.now() - arrivedAt);
    }
  }

  void respond(Lease lease, Server server, ServerLoad load) {
    if (!open.remove(lease)) {
      return;
    }
    server.reports.accept(lease, load);
    if (demand.quiet.isZero()) {
      lease.complete(Outcome.SUCCESS);
    } else {
      lease.responded();
      events.post(events.now() + demand.quiet.toNanos(), lease::close);
    }
    finish(Outcome.SUCCESS, Outcome.CANCELLED);
  }

  void fail(Lease lease, Outcome outcome) {
    if (open.remove(lease)) {
      lease.complete(outcome);
      if (open.isEmpty()) {
        finish(outcome, outcome);
      }
    }
  }

  /** Records what the client saw, and ends the attempts that are still open. */
  private void finish(Outcome seen, Outcome ofTheRest) {
    if (timer != null) {
      timer.cancel(false);
    }
    if (hedgeTimer != null) {
      hedgeTimer.cancel(false);
    }
    stats.ended(seen, events.now() - arrivedAt);
    open.forEach(lease -> lease.complete(ofTheRest));
    open.clear();
  }
}
