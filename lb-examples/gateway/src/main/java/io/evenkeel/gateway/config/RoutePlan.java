package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.UnmatchableConditionException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One entry of an HTTP listener's {@code routes}. */
final class RoutePlan {

  private final Route.Builder route = Route.builder();
  private final @Nullable String pool;
  private final List<FilterPlan> filters;
  private final List<FilterPlan> fallback;

  /** What it matches, however the file orders the keys. */
  private final String identity;

  private final String description;
  final Place place;
  private boolean reachable = true;

  RoutePlan(Value value, Map<String, PoolPlan> pools, boolean settled) {
    place = value.place();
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
                "priority",
                "allow",
                "deny",
                "fallback")
            .set("name", Value::text, route::name)
            .set("hedge", Hedges::of, route::hedging)
            .set("idempotent", Value::flag, route::idempotent)
            .set("priority", Value::integer, route::priority)
            .set("allow", IngressPlan::someRanges, route::allow)
            .set("deny", Value::texts, route::deny);
    fallback =
        section.optional("fallback").map(name -> FilterPlan.fallback(name, pools)).stream()
            .toList();
    filters = FilterPlan.of(section, pools);
    Optional<PoolPlan> target =
        (settled || FilterPlan.settle(filters)
                ? section.optional("pool")
                : Optional.of(section.required("pool")))
            .map(name -> PoolPlan.named(name, pools));
    pool = target.map(PoolPlan::name).orElse(null);
    target.map(it -> it.strategy.hashKey).ifPresent(route::hashKey);
    readMatch(
        section.section(
            "match",
            "host",
            "path",
            "path-prefix",
            "path-regex",
            "method",
            "headers",
            "query",
            "cookies"));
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
                section.optional("name").map(Value::written).orElse(requireNonNullElse(pool, "-")),
                section.optional("match").map(Value::written).orElse("everything"),
                filters.isEmpty() ? "" : " through " + filters,
                pool == null ? "" : " to pool " + pool,
                String.join("", section.describeExcept("match", "pool", "name", "filters")));
  }

  private static String inKeyOrder(Value value) {
    if (value instanceof Value.Sequence) {
      return value.texts().stream().sorted().toList().toString();
    }
    return value instanceof Value.Scalar && !value.isBlank()
        ? value.text()
        : value.entries().stream()
            .map(field -> field.key() + ": " + inKeyOrder(field.value()))
            .sorted()
            .collect(joining(", ", "{", "}"));
  }

  private void readMatch(Section match) {
    anyOf(match, "host", host -> route.host(host.text()));
    anyOf(match, "path-prefix", prefix -> route.pathPrefix(prefix.text()));
    anyOf(match, "path", path -> route.path(path.text()));
    anyOf(match, "path-regex", regex -> route.pathRegex(regex.text()));
    anyOf(match, "method", method -> route.method(method.method()));
    allOf(match, "headers", route::header);
    allOf(match, "query", route::query);
    allOf(match, "cookies", route::cookie);
  }

  /** Reads one value, or a list of alternatives. */
  private void anyOf(Section match, String key, Consumer<Value> condition) {
    Value given = match.optional(key).orElse(null);
    if (given instanceof Value.Sequence list) {
      if (list.items().isEmpty()) {
        throw list.error("an empty '" + key + "' would match nothing; leave it out to match any");
      }
      list.items().forEach(item -> item.blame(() -> add(condition, item)));
    } else if (given != null) {
      require(given, () -> condition.accept(given));
    }
  }

  private static Value add(Consumer<Value> condition, Value item) {
    condition.accept(item);
    return item;
  }

  private void allOf(Section match, String key, BiConsumer<String, String> condition) {
    for (Value.Field field : match.optional(key).map(Value::entries).orElse(List.of())) {
      require(field.value(), () -> condition.accept(field.key(), field.value().rawText()));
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
            value.warn("this route is never used, since " + unmatchable.getMessage());
            return false;
          }
        });
  }

  /** Whether any request can meet its conditions. */
  boolean isReachable() {
    return reachable;
  }

  boolean takes(TrialRequest request) {
    return reachable
        && route.build().matches(request.method(), request.target(), request.headers());
  }

  Route build(Parts parts, String listener) {
    FilterPlan.build(fallback, parts, listener).forEach(route::filter);
    FilterPlan.build(filters, parts, listener + " " + identity).forEach(route::filter);
    return pool == null ? route.build() : route.to(parts.backend(pool));
  }

  @Override
  public String toString() {
    return description;
  }
}
