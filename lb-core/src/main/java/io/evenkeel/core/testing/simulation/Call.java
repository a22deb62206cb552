package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.concurrent.Future;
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

  final Demand demand;

  /** The statistics that this request counts toward: those of the warm-up or of the measurement. */
  final RequestStats stats;

  private final Events events;
  private final long arrivedAt;
  private final Lease lease;
  private @Nullable Future<?> timer;
  private boolean ended;

  Call(Events events, long arrivedAt, Lease lease, Demand demand, RequestStats stats) {
    this.events = events;
    this.arrivedAt = arrivedAt;
    this.lease = lease;
    this.demand = demand;
    this.stats = stats;
  }

  void giveUpAfter(Duration timeout, Outcome outcome) {
    timer =
        events.at(
            events.now() + timeout.toNanos(),
            () -> {
              if (finish(Outcome.TIMEOUT)) {
                lease.complete(outcome);
              }
            });
  }

  void beginService() {
    stats.waited(events.now() - arrivedAt);
  }

  void respond(Server server, ServerLoad load) {
    if (!finish(Outcome.SUCCESS)) {
      return;
    }
    server.reports.accept(lease, load);
    if (demand.quiet.isZero()) {
      lease.complete(Outcome.SUCCESS);
    } else {
      lease.responded();
      events.post(events.now() + demand.quiet.toNanos(), lease::close);
    }
  }

  void fail(Outcome outcome) {
    if (finish(outcome)) {
      lease.complete(outcome);
    }
  }

  /** Records what the client saw. Returns false if its wait had already ended. */
  private boolean finish(Outcome outcome) {
    if (ended) {
      return false;
    }
    ended = true;
    if (timer != null) {
      timer.cancel(false);
    }
    stats.ended(outcome, events.now() - arrivedAt);
    return true;
  }
}
