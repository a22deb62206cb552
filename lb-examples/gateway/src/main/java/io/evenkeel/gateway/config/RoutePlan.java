package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One entry of a listener's {@code routes}. */
final class RoutePlan {
  private final Route.Builder route = Route.builder();
  private final String pool;
  private final String description;

  RoutePlan(Value value, Map<String, PoolPlan> pools) {
    Section section = value.section("match", "pool", "name").set("name", Value::text, route::name);
    PoolPlan target = PoolPlan.named(section.required("pool"), pools);
    pool = target.name();
    Optional.ofNullable(target.strategy.hashKey).ifPresent(route::hashKey);
    Section match =
        section
            .section("match", "host", "path-prefix", "method", "headers")
            .set("host", Value::text, route::host)
            .set("path-prefix", Value::text, route::pathPrefix)
            .set("method", Value::text, route::method);
    for (Value.Field header : match.optional("headers").map(Value::entries).orElse(List.of())) {
      header.value().blame(() -> route.header(header.key(), header.value().rawText()));
    }
    description =
        "route %s: %s to pool %s"
            .formatted(
                section.optional("name").map(Value::text).orElse(pool),
                section.optional("match").map(Value::toString).orElse("everything"),
                pool);
  }

  Route build(Map<String, Backend> backends) {
    return route.to(requireNonNull(backends.get(pool)));
  }

  @Override
  public String toString() {
    return description;
  }
}
