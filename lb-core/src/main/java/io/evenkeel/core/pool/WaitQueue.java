package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.load.internal.FleetLoad;
import io.evenkeel.core.load.internal.Norm;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Callers that wait for a lease. A higher priority is served first, and within one priority the
 * first to come. Guarded by the pool's lock.
 *
 * <p>Under the adaptive limit the wait is brief. If the queue has not been empty for that long, it
 * is a standing queue, and newcomers go to the front: some must be refused anyway, and the others
 * should not all be delayed first.
 */
final class WaitQueue {
  private final String pool;
  private int capacity;
  private Duration timeout;
  private final LongSupplier clock;
  private final Selector selector;
  private final FleetLoad fleet;
  private final Norm norm;
  private final Dispatcher dispatcher;
  private final StatsRecorder stats;
  private final BiFunction<PoolMember, LeaseRequest, Lease> grant;

  /** In the order of service, so the last is the first to be shed. */
  private final NavigableSet<Waiter> waiters =
      new TreeSet<>(
          Comparator.<Waiter>comparingInt(waiter -> waiter.request.priority)
              .reversed()
              .thenComparingLong(waiter -> waiter.place));

  private long arrivals;
  private long occupiedSince;

  WaitQueue(
      UpstreamPool.Builder settings,
      Selector selector,
      FleetLoad fleet,
      Norm norm,
      Dispatcher dispatcher,
      StatsRecorder stats,
      BiFunction<PoolMember, LeaseRequest, Lease> grant) {
    this.pool = settings.name;
    this.capacity = settings.queueSize;
    this.timeout = settings.queueTimeout;
    this.clock = settings.clock;
    this.selector = selector;
    this.fleet = fleet;
    this.norm = norm;
    this.dispatcher = dispatcher;
    this.stats = stats;
    this.grant = grant;
  }

  /** Applies new limits. Callers that are already queued keep their places and their timeouts. */
  void configure(UpstreamPool.Builder settings) {
    capacity = settings.queueSize;
    timeout = settings.queueTimeout;
  }

  /** Queues a request that found no member, or returns why it cannot wait. */
  @Nullable NoUpstreamException offer(Waiter waiter) {
    boolean limited = fleet.isFull();
    if (!selector.canWait(waiter.request, limited)) {
      return noneAvailable();
    }
    long patience = Math.min(timeout.toNanos(), limited ? fleet.patienceNanos() : Long.MAX_VALUE);
    long spare = waiter.request.deadlineNanos - (long) norm.typicalNanos();
    if (spare <= 0) {
      return overload("all upstreams are busy, and the deadline is too close to wait");
    }
    long now = clock.getAsLong();
    occupiedSince = waiters.isEmpty() ? now : occupiedSince;
    arrivals++;
    waiter.place = limited && now - occupiedSince > patience ? -arrivals : arrivals;
    waiter.timeout = Duration.ofNanos(Math.min(patience, spare));
    waiters.add(waiter);
    stats.queued(waiter);
    if (waiters.size() > capacity) {
      NoUpstreamException full = overload("all upstreams are busy and the queue is full");
      Waiter last = requireNonNull(waiters.pollLast());
      if (last == waiter) {
        return full;
      }
      stats.leftQueue(last);
      refuse(last, full);
    }
    return null;
  }

  int depth() {
    return waiters.size();
  }

  boolean remove(Waiter waiter) {
    boolean waited = waiters.remove(waiter);
    if (waited) {
      stats.leftQueue(waiter);
    }
    return waited;
  }

  void expire(Waiter waiter) {
    if (remove(waiter)) {
      Duration waited = waiter.timeout.truncatedTo(ChronoUnit.MILLIS);
      refuse(waiter, overload("all upstreams stayed busy for " + Text.of(waited)));
    }
  }

  /**
   * Grants leases to the waiters that can be served, in order, and refuses those that have no
   * member left to wait for.
   */
  void serve() {
    if (waiters.isEmpty()) {
      return;
    }
    for (Iterator<Waiter> iterator = waiters.iterator(); iterator.hasNext() && !fleet.isFull(); ) {
      Waiter waiter = iterator.next();
      if (tryFinish(waiter)) {
        iterator.remove();
        stats.leftQueue(waiter);
      } else if (selector.isSaturated() && waiter.request.avoided.isEmpty()) {
        return;
      }
    }
  }

  private boolean tryFinish(Waiter waiter) {
    if (waiter.result.isDone()) {
      // The caller gave up. The stage that removes it may still be behind its own slow stages.
      return true;
    }
    Lease lease;
    try {
      PoolMember member = selector.choose(waiter.request);
      lease = member == null ? null : grant.apply(member, waiter.request);
    } catch (Throwable strategyFailure) {
      refuse(waiter, strategyFailure);
      return true;
    }
    if (lease != null) {
      dispatcher.addSubmission(() -> waiter.grant(lease));
      return true;
    }
    if (selector.canWait(waiter.request, false)) {
      return false;
    }
    refuse(waiter, noneAvailable());
    return true;
  }

  void refuseAll(NoUpstreamException cause) {
    waiters.forEach(waiter -> refuse(waiter, cause));
    waiters.forEach(stats::leftQueue);
    waiters.clear();
  }

  private void refuse(Waiter waiter, Throwable cause) {
    if (cause instanceof NoUpstreamException refusal) {
      stats.refused(refusal);
    }
    dispatcher.addSubmission(() -> waiter.refuse(cause));
  }

  private NoUpstreamException overload(String cause) {
    return new NoUpstreamException(pool, cause, true);
  }

  private NoUpstreamException noneAvailable() {
    return new NoUpstreamException(pool, "no upstream is available", false);
  }
}
