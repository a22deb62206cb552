package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.evenkeel.netty.http.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of an HTTP listener's {@code routes}. */
final class RoutePlan {
  private final Route.Builder route = Route.builder();
  private final @Nullable String pool;
  private final List<FilterPlan> filters;

  /** What it matches, however the file orders the keys. */
  private final String identity;

  private final String description;

  RoutePlan(Value value, Map<String, PoolPlan> pools, boolean settled) {
    Section section =
        value
            .section("match", "pool", "name", "filters", "timeouts", "retry")
            .set("name", Value::text, route::name);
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
    match
        .set("host", Value::text, route::host)
        .set("path-prefix", Value::text, route::pathPrefix)
        .set("method", Value::method, route::method);
    for (Value.Field header : match.optional("headers").map(Value::entries).orElse(List.of())) {
      header.value().blame(() -> route.header(header.key(), header.value().rawText()));
    }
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
