package io.evenkeel.gateway.config;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.http.filter.Split;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** One entry of {@code filters}. It becomes filters once the backends exist. */
record FilterPlan(String name, BiFunction<Parts, String, List<Filter>> maker) {
  private static final Set<String> FINAL = Set.of("redirect", "respond", "split");

  /** Stands in for a wrong entry. That may have been meant to answer, so no pool is then missed. */
  private static final FilterPlan UNREADABLE =
      new FilterPlan("respond", (parts, owner) -> List.of());

  /** The filters that name a pool, or whose state must outlive a reload. */
  private static final Map<String, BiFunction<Value, Map<String, PoolPlan>, FilterPlan>> STATEFUL =
      Map.of(
          "split", FilterPlan::split,
          "mirror", FilterPlan::mirror,
          "fallback", FilterPlan::fallback,
          "forward-auth", LoginPlans::forwardAuth,
          "jwt", (value, pools) -> LoginPlans.jwt(value),
          "rate-limit", (value, pools) -> rateLimit(value),
          "concurrency-limit", (value, pools) -> concurrencyLimit(value));

  static List<FilterPlan> of(Section owner, Map<String, PoolPlan> pools) {
    return owner.list("filters").stream()
        .map(item -> item.place().source().attempt(() -> of(item, pools)).orElse(UNREADABLE))
        .toList();
  }

  private static FilterPlan of(Value item, Map<String, PoolPlan> pools) {
    Value.Field field = item.choice("filter");
    var stateful = STATEFUL.get(field.key());
    if (stateful != null) {
      return field.value().blame(() -> stateful.apply(field.value(), pools));
    }
    Function<Value, List<Filter>> reader = BuiltInFilters.BY_NAME.get(field.key());
    if (reader == null) {
      List<String> known =
          Stream.concat(BuiltInFilters.BY_NAME.keySet().stream(), STATEFUL.keySet().stream())
              .toList();
      throw field.place().error(Suggestions.unknown("filter", field.key(), known));
    }
    List<Filter> filters = field.value().blame(() -> reader.apply(field.value()));
    return new FilterPlan(field.key(), (parts, owner) -> filters);
  }

  /** Whether one of these answers every request, or gives it a pool. */
  static boolean settle(List<FilterPlan> plans) {
    return plans.stream().anyMatch(plan -> FINAL.contains(plan.name));
  }

  /** The owner names the listener or route, so that a limit there is found again after a reload. */
  static List<Filter> build(List<FilterPlan> plans, Parts parts, String owner) {
    return plans.stream().flatMap(plan -> plan.maker.apply(parts, owner).stream()).toList();
  }

  /** Only the name, since the settings may hold a secret. */
  @Override
  public String toString() {
    return name;
  }

  private static FilterPlan rateLimit(Value value) {
    Section section = value.section("requests", "per", "burst", "key");
    int requests = section.required("requests").integer();
    return limit(
        "rate-limit",
        section,
        Limiter.rate(
            requests,
            section.optional("per").map(Value::duration).orElse(Duration.ofSeconds(1)),
            section.optional("burst").map(Value::integer).orElse(requests)));
  }

  private static FilterPlan concurrencyLimit(Value value) {
    Section section = value.section("requests", "key");
    return limit(
        "concurrency-limit", section, Limiter.concurrent(section.required("requests").integer()));
  }

  private static FilterPlan limit(String name, Section section, Limiter fresh) {
    RequestKey key = section.optional("key").map(RequestKeys::of).orElse(exchange -> null);
    String settings = name + section.identity();
    return new FilterPlan(
        name,
        (parts, owner) ->
            List.of(Filters.limit(parts.kept(owner + settings, Limiter.class, fresh), key)));
  }

  private static FilterPlan split(Value value, Map<String, PoolPlan> pools) {
    Section section = value.section("pools", "key");
    Optional<RequestKey> key = section.optional("key").map(RequestKeys::of);
    Map<PoolPlan, Integer> weights = new LinkedHashMap<>();
    for (Value.Field share : section.required("pools").entries()) {
      if (share.value().integer() < 0) {
        throw share.value().error("a weight must not be negative");
      }
      weights.put(
          PoolPlan.named(new Value.Scalar(share.place(), share.key()), pools),
          share.value().integer());
    }
    if (weights.values().stream().allMatch(weight -> weight == 0)) {
      throw value.error("a split needs a pool with a weight above 0");
    }
    return new FilterPlan(
        "split",
        (parts, owner) -> {
          Split.Builder split = Split.builder();
          key.ifPresent(split::key);
          weights.forEach(
              (pool, weight) -> split.add(parts.backend(pool.name()), weight, hashing(pool)));
          return List.of(split.build());
        });
  }

  private static FilterPlan mirror(Value value, Map<String, PoolPlan> pools) {
    Section section = value.section("pool", "share");
    String pool = PoolPlan.named(section.required("pool"), pools).name();
    double share = section.optional("share").map(Value::number).orElse(1.0);
    if (share < 0 || share > 1) {
      throw section.required("share").error("a share is from 0 to 1, as in 0.1 for a tenth");
    }
    return new FilterPlan(
        "mirror", (parts, owner) -> List.of(Filters.mirror(parts.backend(pool), share)));
  }

  static FilterPlan fallback(Value name, Map<String, PoolPlan> pools) {
    PoolPlan spare = PoolPlan.named(name, pools);
    String pool = spare.name();
    Filter hashing = hashing(spare);
    return new FilterPlan(
        "fallback",
        (parts, owner) -> {
          Backend backend = parts.backend(pool);
          return List.of(
              Filters.fallback(
                  exchange -> {
                    exchange.setBackend(backend);
                    hashing.apply(exchange);
                  }));
        });
  }

  /** A pool that a filter chooses is hashed by its own key, not by the route's. */
  private static Filter hashing(PoolPlan pool) {
    Optional<RequestKey> source = Optional.ofNullable(pool.strategy.hashKey);
    return exchange -> source.map(key -> key.of(exchange)).ifPresent(exchange::setHashKey);
  }
}
