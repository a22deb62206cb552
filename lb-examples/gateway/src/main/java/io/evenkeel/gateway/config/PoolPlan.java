package io.evenkeel.gateway.config;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.netty.channel.EventLoopGroup;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of {@code pools}: a pool and its backend. */
public final class PoolPlan {

  private static final int MOST_LOGGED_UPSTREAMS = 20;

  private final String name;
  private final UpstreamPool.Builder pool;
  private final Backend.Builder backend = Backend.builder();
  private final @Nullable HealthCheckPlan healthCheck;
  final UpstreamList upstreams;
  final StrategyPlan strategy;
  final DialerPlan dialing;
  final @Nullable DiscoveryPlan discovery;

  private final List<String> details;

  PoolPlan(Value.Field entry) {
    name = entry.key();
    if (!name.equals(Place.printable(name)) || name.length() > 200) {
      throw entry.place().error("a pool's name must be printable, and at most 200 characters");
    }
    Section section =
        entry
            .value()
            .section(
                "upstreams",
                "discovery",
                "balancer",
                "hash",
                "prefer-zone",
                "subset",
                "slow-start",
                "warm-connections",
                "max-in-flight",
                "queue",
                "hedge",
                "retry",
                "timeouts",
                "close-on-unhealthy",
                "max-connection-age",
                "protocol",
                "tls",
                "proxy-protocol",
                "streams-per-connection",
                "health-check",
                "ejection");
    upstreams = new UpstreamList(section);
    discovery = section.optional("discovery").map(DiscoveryPlan::new).orElse(null);
    strategy =
        new StrategyPlan(section, upstreams.all(), discovery != null && discovery.hasPriorities);
    pool = UpstreamPool.builder(name).balancer(strategy.balancer);
    readLimits(section);
    Section timeouts = section.section("timeouts", "connect", "response", "idle", "drain");
    timeouts.set("drain", Value::duration, pool::drainTimeout);
    section.read("ejection", this::readEjection);
    dialing = readConnections(section, timeouts);
    healthCheck = section.read("health-check", it -> new HealthCheckPlan(it, dialing)).orElse(null);
    details = section.describeExcept("upstreams", "balancer", "warm-connections");
  }

  /**
   * Stands in for a pool that is wrong or missing, so that those who name it are not blamed too.
   */
  static PoolPlan standIn(Place place) {
    Value.Field upstreams =
        new Value.Field(place, "upstreams", new Value.Scalar(place, "127.0.0.1:1"));
    return new PoolPlan(
        new Value.Field(place, "wrong", new Value.Mapping(place, Map.of("upstreams", upstreams))));
  }

  /** The pool that a value names. */
  static PoolPlan named(Value name, Map<String, PoolPlan> pools) {
    PoolPlan pool = pools.get(name.name());
    if (pool == null) {
      name.place()
          .source()
          .report(name.error(Suggestions.unknown("pool", name.text(), pools.keySet())));
      return standIn(name.place());
    }
    return pool;
  }

  private void readLimits(Section section) {
    section
        .set("slow-start", Value::duration, pool::slowStart)
        .set("hedge", Hedges::of, pool::hedging)
        .set("max-in-flight", value -> value, this::readMaxInFlight)
        .section("queue", "size", "timeout")
        .set("size", Value::integer, pool::queueSize)
        .set("timeout", Value::duration, pool::queueTimeout);
  }

  private UpstreamPool.Builder readMaxInFlight(Value value) {
    if (value.text().equalsIgnoreCase("adaptive")) {
      return pool.adaptiveLimit(true);
    }
    if (Character.isLetter(value.text().charAt(0))) {
      throw value.error("expected a whole number or 'adaptive', not " + Place.quoted(value.text()));
    }
    return pool.maxInFlight(value.integer());
  }

  private UpstreamPool.Builder readEjection(Value value) {
    if (value instanceof Value.Scalar && !value.isBlank()) {
      return pool.ejection(value.flag() ? Ejection.builder().build() : Ejection.off());
    }
    Ejection.Builder ejection = Ejection.builder();
    value
        .section(
            "consecutive-failures",
            "duration",
            "max-duration",
            "statuses",
            "window",
            "min-volume",
            "excess-failure-rate")
        .set("window", Value::duration, ejection::window)
        .set("min-volume", Value::integer, ejection::minVolume)
        .set("excess-failure-rate", Value::number, ejection::excessFailureRate)
        .set("consecutive-failures", Value::integer, ejection::consecutiveFailures)
        .set("duration", Value::duration, ejection::duration)
        .set("max-duration", Value::duration, ejection::maxDuration)
        .set(
            "statuses",
            Statuses::of,
            failing ->
                backend.statusOutcomes(
                    status ->
                        failing.test(status)
                            ? Outcome.UNAVAILABLE
                            : status >= 500 ? Outcome.ERROR : Outcome.SUCCESS));
    return pool.ejection(value.blame(ejection::build));
  }

  private DialerPlan readConnections(Section section, Section timeouts) {
    Section retry =
        section.section("retry", "attempts", "statuses", "on-timeout", "deadline", "budget");
    backend.retry(Retries.of(retry.set("budget", Value::number, backend::retryBudget)));
    section
        .set("close-on-unhealthy", Value::flag, backend::closeOnUnhealthy)
        .set("max-connection-age", Value::duration, backend::maxConnectionAge);
    if (!section.has("health-check")) {
      section.forbid("needs a 'health-check'", "close-on-unhealthy");
    }
    timeouts
        .set("response", Value::duration, backend::responseTimeout)
        .set("idle", Value::duration, backend::idleTimeout);
    DialerPlan plan = new DialerPlan(section, timeouts, upstreams.hasWarmConnections());
    backend.dialer(plan.dialer);
    return plan;
  }

  public String name() {
    return name;
  }

  /** Its name, strategy, upstreams and warm connections, on one line. */
  String summary() {
    return summary(Integer.MAX_VALUE);
  }

  /** The summary, with few enough upstreams for a log. */
  public String shortSummary() {
    return summary(MOST_LOGGED_UPSTREAMS);
  }

  private String summary(int mostUpstreams) {
    return name
        + " ("
        + Place.printable(strategy.balancer.toString())
        + "): "
        + members(upstreams.describe(mostUpstreams));
  }

  private String members(String listed) {
    if (discovery == null) {
      return listed;
    }
    int warm = upstreams.warmIfDiscovered();
    return discovery
        + (warm == 0 ? "" : " with " + warm + " warm connections each")
        + (listed().isEmpty() ? "" : "; until then " + listed);
  }

  List<Upstream> listed() {
    return upstreams.all();
  }

  List<String> details() {
    return details;
  }

  /** All settings but the members, which depend on what the pool has found out so far. */
  UpstreamPool.Builder pool(EventLoopGroup group) {
    if (healthCheck != null) {
      pool.healthCheck(healthCheck.build(group));
    }
    return pool.scheduler(group);
  }

  /** All settings but the warm connections, which {@link RunningPool} adds. */
  Backend.Builder backend(EventLoopGroup group) {
    return backend.eventLoops(group);
  }
}
