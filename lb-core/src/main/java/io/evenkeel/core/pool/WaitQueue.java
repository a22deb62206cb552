package io.evenkeel.core.pool;

import io.evenkeel.core.internal.Text;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Callers that wait for a lease, first come first served. Guarded by the pool's lock. */
final class WaitQueue {
  private final String pool;
  private int capacity;
  private Duration timeout;
  private final Selector selector;
  private final Dispatcher dispatcher;
  private final StatsRecorder stats;
  private final BiFunction<PoolMember, LeaseRequest, Lease> grant;
  private final Set<Waiter> waiters = new LinkedHashSet<>();

  WaitQueue(
      UpstreamPool.Builder settings,
      Selector selector,
      Dispatcher dispatcher,
      StatsRecorder stats,
      BiFunction<PoolMember, LeaseRequest, Lease> grant) {
    this.pool = settings.name;
    this.capacity = settings.queueSize;
    this.timeout = settings.queueTimeout;
    this.selector = selector;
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
    if (!selector.canWait(waiter.request)) {
      return noneAvailable();
    }
    if (waiters.size() >= capacity) {
      return new NoUpstreamException(pool, "all upstreams are busy and the queue is full", true);
    }
    waiter.timeout = timeout;
    waiters.add(waiter);
    stats.queued(waiter);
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
      String cause = "all upstreams stayed busy for " + Text.of(waiter.timeout);
      refuse(waiter, new NoUpstreamException(pool, cause, true));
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
    for (Iterator<Waiter> iterator = waiters.iterator(); iterator.hasNext(); ) {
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
    if (selector.canWait(waiter.request)) {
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

  private NoUpstreamException noneAvailable() {
    return new NoUpstreamException(pool, "no upstream is available", false);
  }
}
