package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.UnmatchableConditionException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One entry of an HTTP listener's {@code routes}. */
final class RoutePlan {
  private static final Logger LOG = LoggerFactory.getLogger(RoutePlan.class);

  private final Route.Builder route = Route.builder();
  private final @Nullable String pool;
  private final List<FilterPlan> filters;

  /** What it matches, however the file orders the keys. */
  private final String identity;

  private final String description;
  private boolean reachable = true;

  RoutePlan(Value value, Map<String, PoolPlan> pools, boolean settled) {
    Section section =
        value
            .section(
                "match",
                "pool",
                "name",
                "filters",
                "timeouts",
                "retry",
                "hedge",
                "idempotent",
                "priority")
            .set("name", Value::text, route::name)
            .set("hedge", Hedges::of, route::hedging)
            .set("idempotent", Value::flag, route::idempotent)
            .set("priority", Value::integer, route::priority);
    filters = FilterPlan.of(section, pools);
    Optional<PoolPlan> target =
        (settled || FilterPlan.settle(filters)
                ? section.optional("pool")
                : Optional.of(section.required("pool")))
            .map(name -> PoolPlan.named(name, pools));
    pool = target.map(PoolPlan::name).orElse(null);
    target.map(it -> it.strategy.hashKey).ifPresent(route::hashKey);
    readMatch(section.section("match", "host", "path-prefix", "method", "headers"));
    section.set(
        "retry",
        it -> Retries.of(it.section("attempts", "statuses", "on-timeout", "deadline")),
        route::retry);
    identity = section.optional("match").map(RoutePlan::inKeyOrder).orElse("{}");
    section
        .section("timeouts", "response", "idle")
        .set("response", Value::duration, route::responseTimeout)
        .set("idle", Value::duration, route::idleTimeout);
    description =
        "route %s: %s%s%s%s"
            .formatted(
                section.optional("name").map(Value::text).orElse(requireNonNullElse(pool, "-")),
                section.optional("match").map(Value::toString).orElse("everything"),
                filters.isEmpty() ? "" : " through " + filters,
                pool == null ? "" : " to pool " + pool,
                String.join("", section.describeExcept("match", "pool", "name", "filters")));
  }

  private static String inKeyOrder(Value value) {
    return value instanceof Value.Scalar && !value.isBlank()
        ? value.text()
        : value.entries().stream()
            .map(field -> field.key() + ": " + inKeyOrder(field.value()))
            .sorted()
            .collect(joining(", ", "{", "}"));
  }

  private void readMatch(Section match) {
    match.optional("host").ifPresent(host -> require(host, () -> route.host(host.text())));
    match.set("path-prefix", Value::text, route::pathPrefix);
    match
        .optional("method")
        .ifPresent(method -> require(method, () -> route.method(method.method())));
    for (Value.Field header : match.optional("headers").map(Value::entries).orElse(List.of())) {
      require(header.value(), () -> route.header(header.key(), header.value().rawText()));
    }
  }

  private void require(Value value, Runnable condition) {
    if (!canMatch(value, condition)) {
      reachable = false;
    }
  }

  /**
   * A file stays valid from release to release, so such a condition is reported, but not refused.
   */
  static boolean canMatch(Value value, Runnable condition) {
    return value.blame(
        () -> {
          try {
            condition.run();
            return true;
          } catch (UnmatchableConditionException unmatchable) {
            LOG.error(
                "{}: this route is never used, since {}", value.place(), unmatchable.getMessage());
            return false;
          }
        });
  }

  /** Whether any request can meet its conditions. */
  boolean isReachable() {
    return reachable;
  }

  Route build(Parts parts, String listener) {
    FilterPlan.build(filters, parts, listener + " " + identity).forEach(route::filter);
    return pool == null ? route.build() : route.to(parts.backend(pool));
  }

  @Override
  public String toString() {
    return description;
  }
}
