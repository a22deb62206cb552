package io.evenkeel.core.testing.simulation;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Servers and the traffic that they get, ready to be run under any strategy. Immutable.
 *
 * <pre>{@code
 * ServiceTime time = ServiceTime.exponential(Duration.ofMillis(20));
 * Scenario scenario = Scenario.builder("a big and a small one")
 *     .server(Server.of(Upstream.of("big:80"), 8, time))
 *     .server(Server.of(Upstream.of("small:80"), 2, time))
 *     .requestsPerSecond(300)
 *     .build();
 * Duration p99 = scenario.run(Balancer.leastConnections()).latency(0.99);
 * }</pre>
 */
public final class Scenario {
  private static final long DEFAULT_SEED = 1;

  final List<Server> servers;

  /** Requests per second, by the time from which each rate holds. */
  final NavigableMap<Long, Double> rates;

  final long warmUpNanos;
  final long durationNanos;
  final int balancers;
  final Function<RandomGenerator, LeaseRequest> requests;
  final Predicate<LeaseRequest> badRequests;
  final Function<LeaseRequest, Duration> quietStreams;
  final @Nullable Duration timeout;
  final Outcome givingUp;
  final @Nullable Duration probeInterval;
  final Consumer<UpstreamPool.Builder> poolSettings;
  private final String name;
  private final @Nullable Key<? extends Number> cost;

  private Scenario(Scenario other, Consumer<UpstreamPool.Builder> poolSettings) {
    name = other.name;
    servers = other.servers;
    rates = other.rates;
    warmUpNanos = other.warmUpNanos;
    durationNanos = other.durationNanos;
    balancers = other.balancers;
    requests = other.requests;
    cost = other.cost;
    badRequests = other.badRequests;
    quietStreams = other.quietStreams;
    timeout = other.timeout;
    givingUp = other.givingUp;
    probeInterval = other.probeInterval;
    this.poolSettings = poolSettings;
  }

  private Scenario(Builder builder) {
    name = builder.name;
    servers = List.copyOf(builder.servers.values());
    rates = new TreeMap<>(builder.rates);
    warmUpNanos = builder.warmUp.toNanos();
    durationNanos = builder.duration.toNanos();
    balancers = builder.balancers;
    requests = builder.requests;
    cost = builder.cost;
    badRequests = builder.badRequests;
    quietStreams = builder.quietStreams;
    timeout = builder.timeout;
    givingUp = builder.givingUp;
    probeInterval = builder.probeInterval;
    poolSettings = builder.poolSettings;
  }

  /** Returns a builder for a scenario. {@link Scenarios} has ready-made ones. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** The name that the scenario was built with. */
  public String name() {
    return name;
  }

  /**
   * Runs with this strategy in every balancer, under seed 1. An exception from the strategy reaches
   * the caller.
   */
  public SimulationResult run(Balancer balancer) {
    return run(DEFAULT_SEED, index -> balancer);
  }

  /**
   * Runs under a seed of your own.
   *
   * @param balancers gives the strategy for each balancer's number, counted from 0, as {@link
   *     Balancer#subset} needs
   */
  public SimulationResult run(long seed, IntFunction<Balancer> balancers) {
    return new Run(this, seed, balancers).toEnd();
  }

  /** Returns a copy whose pools get these settings after the scenario's own. */
  public Scenario withPool(Consumer<UpstreamPool.Builder> settings) {
    return new Scenario(this, poolSettings.andThen(settings));
  }

  double costOf(LeaseRequest request) {
    double value = cost == null ? 1 : request.attribute(cost).map(Number::doubleValue).orElse(1.0);
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException("a request's cost must be a number from 0, not " + value);
    }
    return value;
  }

  /** Returns the scenario's name. */
  @Override
  public String toString() {
    return name;
  }

  /** Collects a scenario's settings. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private final Map<Upstream, Server> servers = new LinkedHashMap<>();
    private final Map<Long, Double> rates = new HashMap<>(Map.of(0L, 100.0));
    private Duration warmUp = Duration.ofSeconds(5);
    private Duration duration = Duration.ofSeconds(60);
    private int balancers = 1;
    private Function<RandomGenerator, LeaseRequest> requests = random -> LeaseRequest.any();
    private @Nullable Key<? extends Number> cost;
    private Predicate<LeaseRequest> badRequests = request -> false;
    private Function<LeaseRequest, Duration> quietStreams = request -> Duration.ZERO;
    private @Nullable Duration timeout;
    private Outcome givingUp = Outcome.TIMEOUT;
    private @Nullable Duration probeInterval;
    private Consumer<UpstreamPool.Builder> poolSettings = pool -> {};

    private Builder(String name) {
      this.name = Checks.notBlank("a scenario's name", name);
    }

    /** Adds a server, at an address that no other has. */
    public Builder server(Server server) {
      if (servers.putIfAbsent(server.upstream, server) != null) {
        throw new IllegalArgumentException(server + " is listed twice");
      }
      return this;
    }

    /** The mean rate of Poisson arrivals, over all balancers: at most 10^9. Default 100. */
    public Builder requestsPerSecond(double rate) {
      return requestsPerSecondFrom(Duration.ZERO, rate);
    }

    /** Changes the rate at a time that counts from the start of the run, warm-up included. */
    public Builder requestsPerSecondFrom(Duration at, double rate) {
      if (!(rate > 0 && rate <= 1e9)) {
        throw new IllegalArgumentException(
            "the rate must be above 0 and at most 10^9, not " + rate);
      }
      rates.put(Checks.notNegative("the time of a change", at).toNanos(), rate);
      return this;
    }

    /** How long requests arrive before any is counted. Default 5 s. */
    public Builder warmUp(Duration warmUp) {
      this.warmUp = Checks.notNegative("the warm-up", warmUp);
      return this;
    }

    /** How long requests arrive after the warm-up. Each is followed to its end. Default 60 s. */
    public Builder duration(Duration duration) {
      this.duration = Checks.positive("the duration", duration);
      return this;
    }

    /** How many pools share the traffic at random, each seeing only its own. Default 1. */
    public Builder balancers(int count) {
      balancers = Checks.atLeast("balancers", 1, count);
      return this;
    }

    /**
     * Makes each request, with its key and attributes, from the given randomness. Default: no key
     * and no attributes.
     */
    public Builder requests(Function<RandomGenerator, LeaseRequest> requests) {
      this.requests = requireNonNull(requests);
      return this;
    }

    /** The attribute that multiplies a request's service time. A request without it costs 1. */
    public Builder cost(Key<? extends Number> attribute) {
      cost = requireNonNull(attribute);
      return this;
    }

    /** Requests that every server fails at once, as {@link Outcome#UNAVAILABLE}. Default: none. */
    public Builder badRequests(Predicate<LeaseRequest> bad) {
      badRequests = requireNonNull(bad);
      return this;
    }

    /**
     * Requests whose response begins as usual and then stays quiet, holding its lease but no
     * worker, until it is cancelled after this long. Default: none.
     */
    public Builder quietStreams(Predicate<LeaseRequest> streams, Duration length) {
      requireNonNull(streams);
      Checks.positive("a stream's length", length);
      quietStreams = request -> streams.test(request) ? length : Duration.ZERO;
      return this;
    }

    /**
     * How long a client waits for a response before its lease ends as {@link Outcome#TIMEOUT}.
     * Default: for ever.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.positive("the timeout", timeout);
      givingUp = Outcome.TIMEOUT;
      return this;
    }

    /**
     * Replaces the {@link #timeout} by clients that just leave after this long, so that the lease
     * ends as {@link Outcome#CANCELLED}. The result still counts a timeout.
     */
    public Builder clientsLeaveAfter(Duration patience) {
      timeout = Checks.positive("the clients' patience", patience);
      givingUp = Outcome.CANCELLED;
      return this;
    }

    /** Makes each pool probe for {@linkplain Server#withOutage outages}. Default: no probes. */
    public Builder probeInterval(Duration interval) {
      probeInterval = Checks.positive("the probe interval", interval);
      return this;
    }

    /**
     * Sets up each pool: ejection, slow start, limits, hedging. Every request counts as safe to
     * hedge. The run then sets the upstreams, strategy, clock, scheduler and randomness.
     */
    public Builder pool(Consumer<UpstreamPool.Builder> settings) {
      poolSettings = requireNonNull(settings);
      return this;
    }

    /**
     * Returns a scenario with the current settings.
     *
     * @throws IllegalStateException if it has no server
     */
    public Scenario build() {
      if (servers.isEmpty()) {
        throw new IllegalStateException("scenario " + name + " needs a server");
      }
      return new Scenario(this);
    }
  }
}
