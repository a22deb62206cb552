package io.evenkeel.core.testing.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.random.RandomGenerator;

/** A {@link Server} during one run. It works on a request even if the client has given up. */
final class RunningServer {
  /** A failure takes a short time, so that its lease counts as load briefly, as a real one does. */
  private static final long FAILURE_NANOS = MILLISECONDS.toNanos(1);

  private record Job(Call call, Lease lease, long work) {}

  final int index;
  private final Server model;
  private final Events events;
  private final RandomGenerator random;
  private final Deque<Job> waiting = new ArrayDeque<>();
  private int busy;
  private double heldCost;

  RunningServer(int index, Server model, Events events, RandomGenerator random) {
    this.index = index;
    this.model = model;
    this.events = events;
    this.random = random;
  }

  ProbeResult probe() {
    return isDown() ? ProbeResult.unhealthy("connection refused") : ProbeResult.healthy();
  }

  void accept(Call call, Lease lease) {
    call.stats.requestsTo[index]++;
    if (isDown() || call.demand.bad() || random.nextDouble() < model.failures) {
      Outcome outcome = isDown() ? Outcome.FAILURE : Outcome.UNAVAILABLE;
      events.post(events.now() + FAILURE_NANOS, () -> call.fail(lease, outcome));
      return;
    }
    Duration drawn =
        Duration.ofNanos(Math.round(model.serviceTime.nextNanos(random) * call.demand.cost()));
    long work = Checks.notNegative("a service time", drawn).toNanos();
    call.stats.gaveWork(index, work);
    heldCost += call.demand.cost();
    waiting.add(new Job(call, lease, work));
    startNext();
  }

  private boolean isDown() {
    return model.incidents.refusesAt(events.now());
  }

  private void startNext() {
    if (busy < model.workers && !waiting.isEmpty()) {
      Job job = waiting.remove();
      busy++;
      job.call.beginService();
      events.post(
          model.incidents.finish(events.now(), job.work), () -> finish(job.call, job.lease));
    }
  }

  private void finish(Call call, Lease lease) {
    busy--;
    startNext();
    heldCost =
        busy == 0 ? 0 : heldCost - call.demand.cost(); // an idle server keeps no rounding error
    call.respond(lease, model, new ServerLoad(busy + waiting.size(), heldCost));
  }
}
