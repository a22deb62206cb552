package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Collects a pool's settings; see {@link UpstreamPool#builder}. Not thread-safe. */
public final class UpstreamPoolBuilder {
  final String name;
  final List<PoolListener> listeners = new ArrayList<>();
  @Nullable List<Upstream> upstreams;
  @Nullable Discovery discovery;
  Balancer balancer = Balancer.leastConnections();
  int maxInFlight = Integer.MAX_VALUE;
  int queueSize = 1000;
  Duration queueTimeout = Duration.ofSeconds(5);
  Duration slowStart = Duration.ZERO;
  Ejection ejection = Ejection.builder().build();
  @Nullable HealthCheck healthCheck;
  @Nullable ScheduledExecutorService scheduler;
  LongSupplier clock = System::nanoTime;
  @Nullable RandomGenerator random;

  UpstreamPoolBuilder(String name) {
    this.name = Text.printable(Checks.notBlank("a pool's name", name));
  }

  /** What {@link UpstreamPool#reconfigure} can change, without the upstreams. */
  UpstreamPoolBuilder snapshot() {
    if (healthCheck != null && scheduler == null) {
      throw new IllegalStateException(
          "pool " + name + " has a health check, so it needs a scheduler to run the probes on");
    }
    UpstreamPoolBuilder copy = new UpstreamPoolBuilder(name);
    copy.balancer = balancer;
    copy.discovery = discovery;
    copy.maxInFlight = maxInFlight;
    copy.queueSize = queueSize;
    copy.queueTimeout = queueTimeout;
    copy.slowStart = slowStart;
    copy.ejection = ejection;
    copy.healthCheck = healthCheck;
    copy.scheduler = scheduler;
    return copy;
  }

  /** The members. Default: none. */
  public UpstreamPoolBuilder upstreams(Collection<Upstream> upstreams) {
    this.upstreams = Membership.distinct(upstreams);
    return this;
  }

  /**
   * Lets a source replace the members from now on. Any {@link #upstreams} serve until it first
   * does.
   */
  public UpstreamPoolBuilder discovery(Discovery discovery) {
    this.discovery = requireNonNull(discovery);
    return this;
  }

  /** The strategy. Default: {@link Balancer#leastConnections()}. */
  public UpstreamPoolBuilder balancer(Balancer balancer) {
    this.balancer = requireNonNull(balancer);
    return this;
  }

  /** The most leases open on one member, exact across threads. Default: no limit. */
  public UpstreamPoolBuilder maxInFlight(int maxInFlight) {
    this.maxInFlight = Checks.atLeast("max-in-flight", 1, maxInFlight);
    return this;
  }

  /** How many callers may wait while all members are at their limit; 0 for none. Default 1,000. */
  public UpstreamPoolBuilder queueSize(int size) {
    queueSize = Checks.atLeast("the queue's size", 0, size);
    return this;
  }

  /** How long a caller may wait. Default 5 s. */
  public UpstreamPoolBuilder queueTimeout(Duration timeout) {
    queueTimeout = Checks.positive("the queue's timeout", timeout);
    return this;
  }

  /** Probes the members, which needs a {@link #scheduler}. Default: no probes. */
  public UpstreamPoolBuilder healthCheck(HealthCheck healthCheck) {
    this.healthCheck = requireNonNull(healthCheck);
    return this;
  }

  /** When failing traffic ejects a member. Default: on, with {@link Ejection}'s defaults. */
  public UpstreamPoolBuilder ejection(Ejection ejection) {
    this.ejection = requireNonNull(ejection);
    return this;
  }

  /**
   * Raises the effective weight of a member that joins or recovers from a twentieth to all of its
   * weight, evenly over this time. The pool's first members start at full weight. Default: off.
   */
  public UpstreamPoolBuilder slowStart(Duration window) {
    slowStart = Checks.notNegative("slow-start", window);
    return this;
  }

  /** Adds a listener, which also hears of the first members. */
  public UpstreamPoolBuilder listener(PoolListener listener) {
    listeners.add(requireNonNull(listener));
    return this;
  }

  /** Runs the probes. A Netty event-loop group will do. The pool never shuts it down. */
  public UpstreamPoolBuilder scheduler(ScheduledExecutorService scheduler) {
    this.scheduler = requireNonNull(scheduler);
    return this;
  }

  /** A monotonic clock in nanoseconds. Default: {@link System#nanoTime()}. */
  public UpstreamPoolBuilder clock(LongSupplier nanoTime) {
    clock = requireNonNull(nanoTime);
    return this;
  }

  /** Randomness for the strategy and for jitter, used only under the pool's lock. */
  public UpstreamPoolBuilder random(RandomGenerator random) {
    this.random = requireNonNull(random);
    return this;
  }

  /**
   * Makes the pool and starts its probes.
   *
   * @throws IllegalStateException if there is a health check but no scheduler
   */
  public UpstreamPool build() {
    UpstreamPool pool = new LockedPool(this);
    pool.reconfigure(this);
    return pool;
  }
}
