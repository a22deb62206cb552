package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.internal.CallingThreadScheduler;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A set of upstreams that grants a {@link Lease} on one of them for each piece of work.
 *
 * <pre>{@code
 * UpstreamPool pool = UpstreamPool.builder("orders")
 *     .upstreams(List.of(Upstream.of("127.0.0.1:8001"), Upstream.of("127.0.0.1:8002")))
 *     .build();
 * Invoker<String> orders = Invoker.<String>builder(pool).build();
 * String order = orders.call(lease -> fetchOrder(lease.upstream()));
 * }</pre>
 *
 * <p>An {@code Invoker} or a proxy takes and ends the leases for you. Every method may be called on
 * any thread, and only {@link #acquire(LeaseRequest, Duration)} blocks.
 */
public interface UpstreamPool extends AutoCloseable {
  /** Returns a builder for a pool. The name appears in logs and errors. */
  static Builder builder(String name) {
    return new Builder(name);
  }

  /** The name that the pool was built with. */
  String name();

  /** Leases a member if one is usable now. The caller must complete or close the lease. */
  default Optional<Lease> tryAcquire() {
    return tryAcquire(LeaseRequest.any());
  }

  /** Leases a member if one suits the request now. The caller must complete or close the lease. */
  Optional<Lease> tryAcquire(LeaseRequest request);

  /**
   * Leases a member, waiting in the pool's queue if all are at {@code max-in-flight} or the pool is
   * at its {@linkplain Builder#adaptiveLimit adaptive limit}. Waiters are served by {@linkplain
   * LeaseRequest#withPriority priority}, and then in the order in which they came.
   *
   * <p>Giving up on the future, or on any stage derived from it, cancels the wait. That is: {@code
   * cancel}, {@code orTimeout}, {@code completeOnTimeout}, and a {@code get} that times out or is
   * interrupted. A lease that was on its way is closed, but never while a stage's function is
   * working with it. One that is dropped where the pool cannot see it, as by {@code anyOf}, is
   * closed after it has been garbage collected.
   *
   * @param scheduler times the wait, and completes the future if there was one
   * @return the lease, which the caller must complete or close, or a {@link NoUpstreamException}.
   *     Cancelling the future gives up its place; if that fails, the lease is already the caller's.
   */
  CompletableFuture<Lease> acquire(LeaseRequest request, ScheduledExecutorService scheduler);

  /**
   * Leases a member, blocking while the request waits in the pool's queue. The queue's own timeout
   * holds too. Never call this on an event loop.
   *
   * @return the lease, which the caller must complete or close
   * @throws NoUpstreamException if no member can serve, or none became free in time
   */
  default Lease acquire(LeaseRequest request, Duration timeout) throws InterruptedException {
    Checks.notNegative("the timeout", timeout);
    CallingThreadScheduler scheduler = new CallingThreadScheduler();
    CompletableFuture<Lease> wait = acquire(request, scheduler);
    scheduler.await(wait, timeout);
    if (wait.isCancelled()) {
      String cause = "all upstreams stayed busy for " + Text.of(timeout);
      throw new NoUpstreamException(name(), cause, true);
    }
    try {
      return wait.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }

  /**
   * Replaces the whole set atomically. A member that stays keeps its count and health and takes the
   * new weight. One that is removed gets no new leases, and its open leases continue. If the
   * addresses, weights and labels are the same, in any order, the strategy keeps its picker.
   *
   * @throws IllegalArgumentException if an address is listed twice; nothing has then changed
   */
  void update(Collection<Upstream> upstreams);

  /**
   * Stops new leases on an upstream, until it is {@linkplain #restore restored} or removed.
   *
   * @return a stage that completes when no lease on it is open, or is cancelled if the upstream
   *     returns to service first
   */
  CompletionStage<Void> drain(Upstream upstream);

  /**
   * As {@link #drain(Upstream)}, but if leases are still open after the deadline, listeners get an
   * event that says to {@linkplain PoolEvent#isDrainOverdue() abort the requests}.
   */
  CompletionStage<Void> drain(
      Upstream upstream, Duration deadline, ScheduledExecutorService scheduler);

  /**
   * Stops new leases on an upstream, except for requests that {@linkplain LeaseRequest#stickingTo
   * stick to} it, while it is healthy. No time limit applies. {@link #drain(Upstream)} then stops
   * those too, and {@link #restore} undoes it.
   */
  default void drainKeepingSessions(Upstream upstream) {
    throw new UnsupportedOperationException("this pool cannot keep sessions in a drain");
  }

  /**
   * Returns a builder that holds this pool's settings as they are now, for {@link #reconfigure}.
   */
  Builder toBuilder();

  /**
   * Takes the builder's strategy, limits, health settings, scheduler, slow start and discovery, all
   * in one step. Its upstreams, if it has been given any, become the members, unless its discovery
   * is the one running and has already given a set. Members that stay keep their counts and health.
   * The name, clock, randomness and listeners stay as they are.
   *
   * @throws IllegalStateException if there is a health check but no scheduler; nothing has then
   *     changed
   */
  void reconfigure(Builder settings);

  /** Undoes {@link #drain}. Does nothing to an upstream that is not draining. */
  void restore(Upstream upstream);

  /** The current members, in the order given. The list is fixed; the members in it are live. */
  List<Member> members();

  /**
   * Returns a snapshot of every member: its count, weight and latency, and why it may or may not be
   * picked.
   */
  List<MemberSnapshot> explain();

  /** Returns a snapshot of the whole pool: its limit, and what it has shed and hedged. */
  default PoolLoad explainLoad() {
    return PoolLoad.NONE;
  }

  /**
   * Completes when discovery has first answered and every member has had its first probe; at once
   * if there is neither. Fails with a {@link NoUpstreamException} if the pool is closed first.
   */
  CompletionStage<Void> ready();

  /** Adds a listener, which receives every change from now on. */
  void addListener(PoolListener listener);

  /** Removes a listener. An event that is already queued may still reach it. */
  void removeListener(PoolListener listener);

  /**
   * Stops probing and discovery, fails the waiters and refuses new leases. Open leases can still be
   * completed. Nothing that the application supplied is closed.
   */
  @Override
  void close();

  /** Collects the settings. Not thread-safe. */
  final class Builder {
    final String name;
    final List<PoolListener> listeners = new ArrayList<>();
    @Nullable List<Upstream> upstreams;
    @Nullable Discovery discovery;
    Balancer balancer = Balancer.leastConnections();
    int maxInFlight = Integer.MAX_VALUE;
    boolean adaptiveLimit;
    Hedging hedging = Hedging.off();
    int queueSize = 1000;
    Duration queueTimeout = Duration.ofSeconds(5);
    Duration slowStart = Duration.ZERO;
    @Nullable Duration drainTimeout;
    Ejection ejection = Ejection.builder().build();
    @Nullable HealthCheck healthCheck;
    @Nullable ScheduledExecutorService scheduler;
    LongSupplier clock = System::nanoTime;
    @Nullable RandomGenerator random;

    private Builder(String name) {
      this.name = Text.printable(Checks.notBlank("a pool's name", name));
    }

    /**
     * Copies the settings that {@link UpstreamPool#reconfigure} can change, except for the
     * upstreams.
     */
    Builder snapshot() {
      if (healthCheck != null && scheduler == null) {
        throw new IllegalStateException(
            "pool " + name + " has a health check, so it needs a scheduler to run the probes on");
      }
      if (drainTimeout != null && scheduler == null) {
        throw new IllegalStateException(
            "pool " + name + " has a drain timeout, so it needs a scheduler");
      }
      Builder copy = new Builder(name);
      copy.drainTimeout = drainTimeout;
      copy.balancer = balancer;
      copy.discovery = discovery;
      copy.maxInFlight = maxInFlight;
      copy.adaptiveLimit = adaptiveLimit;
      copy.hedging = hedging;
      copy.queueSize = queueSize;
      copy.queueTimeout = queueTimeout;
      copy.slowStart = slowStart;
      copy.ejection = ejection;
      copy.healthCheck = healthCheck;
      copy.scheduler = scheduler;
      return copy;
    }

    /** The members. Default: none. */
    public Builder upstreams(Collection<Upstream> upstreams) {
      this.upstreams = Membership.distinct(upstreams);
      return this;
    }

    /**
     * Lets a source replace the members from now on. Any {@link #upstreams} serve until it first
     * does.
     */
    public Builder discovery(Discovery discovery) {
      this.discovery = requireNonNull(discovery);
      return this;
    }

    /** The strategy. Default: {@link Balancer#leastConnections()}. */
    public Builder balancer(Balancer balancer) {
      this.balancer = requireNonNull(balancer);
      return this;
    }

    /** The most leases open on one member, exact across threads. Default: no limit. */
    public Builder maxInFlight(int maxInFlight) {
      this.maxInFlight = Checks.atLeast("max-in-flight", 1, maxInFlight);
      return this;
    }

    /**
     * Whether the pool limits its unanswered requests when the members are overloaded. It finds the
     * limit by itself, and has none otherwise. Requests over it wait briefly, and are then refused
     * as {@linkplain NoUpstreamException#isOverload() overload}. Default: off.
     */
    public Builder adaptiveLimit(boolean enabled) {
      adaptiveLimit = enabled;
      return this;
    }

    /** When slow requests that are safe to repeat also go to a second member. Default: off. */
    public Builder hedging(Hedging hedging) {
      this.hedging = requireNonNull(hedging);
      return this;
    }

    /**
     * How many callers may wait while all members are at their limit; 0 for none. Default 1,000.
     */
    public Builder queueSize(int size) {
      queueSize = Checks.atLeast("the queue's size", 0, size);
      return this;
    }

    /** How long a caller may wait. Default 5 s. */
    public Builder queueTimeout(Duration timeout) {
      queueTimeout = Checks.positive("the queue's timeout", timeout);
      return this;
    }

    /** Probes the members, which needs a {@link #scheduler}. Default: no probes. */
    public Builder healthCheck(HealthCheck healthCheck) {
      this.healthCheck = requireNonNull(healthCheck);
      return this;
    }

    /** When failing traffic ejects a member. Default: on, with {@link Ejection}'s defaults. */
    public Builder ejection(Ejection ejection) {
      this.ejection = requireNonNull(ejection);
      return this;
    }

    /**
     * Raises the effective weight of a member that joins or recovers from a twentieth to all of its
     * weight, evenly over this time. The pool's first members start at full weight. Default: off.
     */
    public Builder slowStart(Duration window) {
      slowStart = Checks.notNegative("slow-start", window);
      return this;
    }

    /**
     * How long leases may go on once their member is drained or removed. Listeners then get an
     * event that says to {@linkplain PoolEvent#isDrainOverdue() abort them}, as the proxies do. It
     * needs a {@link #scheduler}. Default: no limit.
     */
    public Builder drainTimeout(Duration timeout) {
      drainTimeout = Checks.notNegative("the drain timeout", timeout);
      return this;
    }

    /** Adds a listener, which also receives the events for the first members. */
    public Builder listener(PoolListener listener) {
      listeners.add(requireNonNull(listener));
      return this;
    }

    /**
     * The scheduler that runs the probes. A Netty event-loop group will do. The pool never shuts it
     * down.
     */
    public Builder scheduler(ScheduledExecutorService scheduler) {
      this.scheduler = requireNonNull(scheduler);
      return this;
    }

    /** A monotonic clock in nanoseconds. Default: {@link System#nanoTime()}. */
    public Builder clock(LongSupplier nanoTime) {
      clock = requireNonNull(nanoTime);
      return this;
    }

    /** Randomness for the strategy and for jitter, used only under the pool's lock. */
    public Builder random(RandomGenerator random) {
      this.random = requireNonNull(random);
      return this;
    }

    /**
     * Makes the pool, and starts its probes and discovery, which run until the caller closes it.
     *
     * @throws IllegalStateException if there is a health check but no scheduler
     */
    public UpstreamPool build() {
      UpstreamPool pool = new LockedPool(this);
      pool.reconfigure(this);
      return pool;
    }
  }
}
