package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.health.internal.Comparison;
import io.evenkeel.core.health.internal.LazyTimers;
import io.evenkeel.core.health.internal.ProbeLoop;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.load.internal.FleetLoad;
import io.evenkeel.core.pool.internal.PoolStats;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link UpstreamPool}. Every operation takes the one lock, makes its change
 * and {@linkplain #serveWaiters() serves the waiters}. The {@link Dispatcher} makes the resulting
 * calls to the application after the lock is released.
 */
final class LockedPool implements UpstreamPool {
  // PoolLease uses the fields and methods that are not private.
  final Object lock = new Object();
  final Latencies latencies = new Latencies();
  final FleetLoad fleet;
  final Hedgers hedgers;
  final StatsRecorder stats;

  private final Dispatcher dispatcher = new Dispatcher();
  private final String name;
  private final LazyTimers timers;
  private final Selector selector;
  private final Probing probing;
  private final Membership membership;
  private final WaitQueue queue;
  private final LostLeases lostLeases;
  private UpstreamPool.Builder current;
  private @Nullable Subscription subscription;
  private boolean closed;

  /** The latest time that a lease has been granted, answered or ended at. */
  private long latest;

  LockedPool(UpstreamPool.Builder settings) {
    RandomGenerator random = settings.random != null ? settings.random : new SplittableRandom();
    current = settings.snapshot();
    name = settings.name;
    timers = new LazyTimers(settings.clock);
    latest = timers.now();
    selector = new Selector(settings, random);
    probing = new Probing(settings, random, dispatcher, this::probed);

    membership = new Membership(settings, selector, timers, probing, dispatcher);
    membership.onDrain = this::applyDrainTimeout;
    stats = new StatsRecorder(settings.clock);
    lostLeases = new LostLeases(name);
    fleet = new FleetLoad(settings.clock);
    hedgers = new Hedgers(fleet);
    queue =
        new WaitQueue(
            settings,
            selector,
            fleet,
            membership.norm,
            dispatcher,
            stats,
            (member, request) -> lostLeases.track(grant(member, request, advanceTo(now()))));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<Lease> tryAcquire(LeaseRequest request) {
    // This method is small and has its own branch, so that the JIT can inline it and avoid
    // allocating the Optional.
    Lease lease = leaseNow(request);
    return lease == null ? Optional.empty() : Optional.of(lease);
  }

  private @Nullable Lease leaseNow(LeaseRequest request) {
    lostLeases.closeAll();
    long reading = now();
    try {
      synchronized (lock) {
        return lease(request, advanceTo(reading));
      }
    } finally {
      dispatcher.dispatch();
    }
  }

  @Override
  public CompletableFuture<Lease> acquire(
      LeaseRequest request, ScheduledExecutorService scheduler) {
    Waiter waiter = new Waiter(request, requireNonNull(scheduler), dispatcher);
    lostLeases.closeAll();
    try {
      synchronized (lock) {
        Lease lease = lease(request, advanceTo(now()));
        if (lease != null) {
          waiter.result.complete(lostLeases.track(lease)); // it has no dependents yet
          return waiter.result;
        }
        NoUpstreamException refusal = closed ? closedRefusal() : queue.offer(waiter);
        if (refusal != null) {
          stats.refused(refusal);
          return CompletableFuture.failedFuture(refusal);
        }
      }
    } finally {
      dispatcher.dispatch();
    }
    waiter.onGivingUp(() -> change(() -> queue.remove(waiter)));
    waiter.startTimer(() -> change(() -> queue.expire(waiter)));
    return waiter.result;
  }

  private @Nullable Lease lease(LeaseRequest request, long now) {
    runDueTimers();
    PoolMember member = closed || fleet.isFull() ? null : selector.choose(request);
    return member == null ? null : grant(member, request, now);
  }

  /**
   * A hedge is optional, so it takes neither a waiter's place nor a member that is out of favour.
   */
  @Nullable PoolLease leaseForHedge(LeaseRequest request) {
    runDueTimers();
    PoolMember member = closed || queue.depth() > 0 ? null : selector.chooseInServingTier(request);
    return member == null ? null : open(member, request, advanceTo(now()));
  }

  /** Grants a lease on the chosen member, or on a peer that it is being compared with. */
  private Lease grant(PoolMember chosen, LeaseRequest request, long now) {
    Comparison comparison = requireNonNull(chosen.breaker).comparison(now);
    PoolMember peer =
        comparison == null ? null : Controls.peerFor(request, chosen, comparison, selector);
    if (comparison == null || peer == null) {
      return open(chosen, request, now);
    }
    Comparison.Group group = comparison.nextGroup(selector.random());
    PoolLease lease = open(group.isControl() ? peer : chosen, request, now);
    lease.join(group);
    return lease;
  }

  private PoolLease open(PoolMember member, LeaseRequest request, long now) {
    PoolLease lease = new PoolLease(this, member, request, now);
    member.addLoad(1);
    selector.refresh(member);
    selector.updateServingTier(); // a trial request takes its member out of the serving tier
    return lease;
  }

  void release(PoolMember member, Outcome outcome, long nanos) {
    member.addLoad(-1);
    stats.ended(member, outcome, nanos);
    member.completed++;
    member.faults += outcome.isFault() ? 1 : 0;
    selector.refresh(member);
    membership.leaseEnded(member);
    timers.runDue();
    serveWaiters();
  }

  @Override
  public void update(Collection<Upstream> upstreams) {
    List<Upstream> distinct = Membership.distinct(upstreams);
    change(
        () -> {
          if (!closed) {
            membership.replace(distinct, current.balancer);
          }
        });
  }

  @Override
  public CompletionStage<Void> drain(Upstream upstream) {
    return changeAndGet(() -> membership.drain(upstream));
  }

  @Override
  public CompletionStage<Void> drain(
      Upstream upstream, Duration deadline, ScheduledExecutorService scheduler) {
    long nanos = Checks.notNegative("the deadline", deadline).toNanos();
    CompletionStage<Void> drained = drain(upstream);
    changeAndGet(() -> Optional.ofNullable(membership.pendingDrain(upstream)))
        .ifPresent(drain -> limit(upstream, drain, nanos, scheduler));
    return drained;
  }

  private void applyDrainTimeout(Upstream upstream, CompletableFuture<Void> drain) {
    UpstreamPool.Builder settings;
    synchronized (lock) {
      settings = current;
    }
    if (settings.drainTimeout != null) {
      limit(upstream, drain, settings.drainTimeout.toNanos(), requireNonNull(settings.scheduler));
    }
  }

  private void limit(
      Upstream upstream,
      CompletableFuture<Void> drain,
      long nanos,
      ScheduledExecutorService scheduler) {
    Future<?> timer =
        scheduler.schedule(
            () -> change(() -> membership.drainOverdue(upstream, drain)), nanos, NANOSECONDS);
    drain.whenComplete((done, cancelled) -> timer.cancel(false));
  }

  @Override
  public void drainKeepingSessions(Upstream upstream) {
    change(() -> membership.drainKeepingSessions(upstream));
  }

  @Override
  public UpstreamPool.Builder toBuilder() {
    return changeAndGet(() -> current.snapshot());
  }

  @Override
  public void reconfigure(UpstreamPool.Builder settings) {
    UpstreamPool.Builder next = settings.snapshot();
    change(
        () -> {
          if (!closed) {
            List<Upstream> same = selector.members().stream().map(Member::upstream).toList();
            boolean discovered =
                subscription != null
                    && subscription.hasFound
                    && subscription.discovery.equals(next.discovery);
            membership.reconfigure(
                discovered ? same : requireNonNullElse(settings.upstreams, same), next);
            queue.configure(next);
            fleet.setUse(next.adaptiveLimit ? FleetLoad.Use.LIMIT : FleetLoad.Use.NONE);
            hedgers.configure(next.hedging);
            current = next;
            subscribe(next.discovery);
          }
        });
  }

  @Override
  public void restore(Upstream upstream) {
    change(() -> membership.restore(upstream));
  }

  @Override
  public List<Member> members() {
    return changeAndGet(selector::members);
  }

  @Override
  public List<MemberSnapshot> explain() {
    return changeAndGet(
        () -> selector.members().stream().map(it -> new MemberSnapshot((PoolMember) it)).toList());
  }

  @Override
  public PoolLoad explainLoad() {
    return changeAndGet(
        () ->
            new PoolLoad(
                fleet.limit(),
                fleet.unanswered(),
                queue.depth(),
                stats.shed,
                hedgers.delayNanos(),
                hedgers.sent,
                hedgers.won));
  }

  @Override
  public CompletionStage<Void> ready() {
    return probing.ready.copy();
  }

  @Override
  public void addListener(PoolListener listener) {
    if (listener instanceof PoolStats.Reader reader) {
      reader.read(
          changeAndGet(() -> stats.add(reader)),
          () -> changeAndGet(membership::openLeases),
          () -> changeAndGet(queue::depth));
    }
    membership.listeners.add(requireNonNull(listener));
  }

  @Override
  public void removeListener(PoolListener listener) {
    membership.listeners.remove(listener);
    if (listener instanceof PoolStats.Reader reader) {
      change(() -> stats.remove(reader));
    }
  }

  @Override
  public void close() {
    change(
        () -> {
          closed = true;
          subscribe(null);
          queue.refuseAll(closedRefusal());
          selector.members().forEach(member -> probing.stop((PoolMember) member));
          dispatcher.addCallback(() -> probing.ready.completeExceptionally(closedRefusal()));
        });
  }

  @Override
  public String toString() {
    return "pool " + name;
  }

  private void subscribe(@Nullable Discovery discovery) {
    if (subscription != null && subscription.discovery.equals(discovery)) {
      return;
    }
    if (subscription != null) {
      dispatcher.addCallback(subscription::close);
    }
    subscription = discovery == null ? null : new Subscription(discovery, name, this::discovered);
    probing.awaitDiscovery(subscription != null);
    if (subscription != null) {
      dispatcher.addCallback(subscription::start);
    }
  }

  private void discovered(Subscription source, @Nullable List<Upstream> upstreams) {
    change(
        () -> {
          if (source == subscription) {
            probing.awaitDiscovery(false);
            if (upstreams != null) {
              membership.replace(upstreams, current.balancer);
              source.hasFound = true;
            }
          }
        });
  }

  private void probed(PoolMember member, ProbeLoop source, ProbeResult result, String reason) {
    // The probe loop dispatches the callbacks itself, once it has scheduled its next probe.
    changeWithoutDispatch(
        () -> {
          if (member.probes == source) { // ignore a loop that was stopped or replaced
            result.load().ifPresent(load -> member.putReport(LoadReport.KEY, load));
            membership.probed(member, result.isHealthy(), reason);
          }
          return this;
        });
  }

  private NoUpstreamException closedRefusal() {
    return new NoUpstreamException(name, "it is closed", false);
  }

  private void change(Runnable change) {
    changeAndGet(
        () -> {
          change.run();
          return this;
        });
  }

  private <T> T changeAndGet(Supplier<T> change) {
    lostLeases.closeAll();
    try {
      return changeWithoutDispatch(change);
    } finally {
      dispatcher.dispatch();
    }
  }

  private <T> T changeWithoutDispatch(Supplier<T> change) {
    synchronized (lock) {
      runDueTimers();
      T result = change.get();
      serveWaiters();
      probing.completeReadyIfDue();
      return result;
    }
  }

  /**
   * Runs the due timers, and serves waiters first so that a new request cannot take a slot that a
   * timer freed.
   */
  private void runDueTimers() {
    if (timers.runDue()) {
      serveWaiters();
    }
  }

  void serveWaiters() {
    selector.updateServingTier();
    queue.serve();
  }

  /**
   * Needs no lock. Each request reads the clock before it takes the lock, to hold that for less.
   */
  long now() {
    return timers.now();
  }

  /**
   * The time of an operation that read the clock before another one took the lock. It never goes
   * back.
   */
  long advanceTo(long reading) {
    latest = reading - latest > 0 ? reading : latest;
    return latest;
  }

  void dispatch() {
    dispatcher.dispatch();
  }
}
