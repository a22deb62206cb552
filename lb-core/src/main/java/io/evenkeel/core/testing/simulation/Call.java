package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One request, from its arrival until its client has a response or gives up. */
final class Call {
  final double cost;

  /** The statistics that this request counts toward: those of the warm-up or of the measurement. */
  final RequestStats stats;

  private final Events events;
  private final long arrivedAt;
  private final Lease lease;
  private @Nullable Future<?> timer;
  private boolean ended;

  Call(Events events, long arrivedAt, Lease lease, double cost, RequestStats stats) {
    this.events = events;
    this.arrivedAt = arrivedAt;
    this.lease = lease;
    this.cost = cost;
    this.stats = stats;
  }

  void giveUpAfter(Duration timeout) {
    timer = events.at(events.now() + timeout.toNanos(), () -> end(Outcome.TIMEOUT));
  }

  void beginService() {
    stats.waited(events.now() - arrivedAt);
  }

  void respond(Server server, ServerLoad load) {
    if (!ended) {
      server.reports.accept(lease, load);
      end(Outcome.SUCCESS);
    }
  }

  void end(Outcome outcome) {
    if (ended) {
      return;
    }
    ended = true;
    if (timer != null) {
      timer.cancel(false);
    }
    stats.ended(outcome, events.now() - arrivedAt);
    lease.complete(outcome);
  }
}
