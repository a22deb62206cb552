package io.evenkeel.gateway.config;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.http.filter.Split;
import io.evenkeel.netty.http.filter.StickySessions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** One entry of {@code filters}. It becomes filters once the backends exist. */
record FilterPlan(String name, BiFunction<Parts, String, List<Filter>> maker) {
  private static final Set<String> FINAL = Set.of("redirect", "respond", "split");
  private static final Map<String, Function<Value, List<Filter>>> SIMPLE =
      Map.ofEntries(
          Map.entry("request-headers", FilterPlan::requestHeaders),
          Map.entry("response-headers", FilterPlan::responseHeaders),
          one("strip-prefix", value -> Filters.stripPrefix(value.text())),
          one("rewrite-prefix", FilterPlan::rewritePrefix),
          one("rewrite-host", value -> Filters.rewriteHost(value.text())),
          one("redirect", FilterPlan::redirect),
          one("respond", FilterPlan::respond),
          one("request-id", FilterPlan::requestId),
          one("max-body-size", value -> Filters.maxBodySize(value.size())),
          one("sticky", FilterPlan::sticky));
  private static final List<String> STATEFUL = List.of("split", "rate-limit", "concurrency-limit");

  private static Map.Entry<String, Function<Value, List<Filter>>> one(
      String name, Function<Value, Filter> reader) {
    return Map.entry(name, reader.andThen(List::of));
  }

  static List<FilterPlan> of(Section owner, Map<String, PoolPlan> pools) {
    return owner.list("filters").stream().map(item -> of(item, pools)).toList();
  }

  private static FilterPlan of(Value item, Map<String, PoolPlan> pools) {
    Value.Field field = item.choice("filter");
    if (STATEFUL.contains(field.key())) {
      Value value = field.value();
      return value.blame(
          () ->
              switch (field.key()) {
                case "split" -> split(value, pools);
                case "rate-limit" -> rateLimit(value);
                default -> concurrencyLimit(value);
              });
    }
    Function<Value, List<Filter>> reader = SIMPLE.get(field.key());
    if (reader == null) {
      List<String> known = Stream.concat(SIMPLE.keySet().stream(), STATEFUL.stream()).toList();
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

  private static List<Filter> requestHeaders(Value value) {
    return headers(
        value, Filters::removeRequestHeader, Filters::setRequestHeader, Filters::addRequestHeader);
  }

  private static List<Filter> responseHeaders(Value value) {
    List<Filter> filters =
        headers(
            value,
            Filters::removeResponseHeader,
            Filters::setResponseHeader,
            Filters::addResponseHeader);
    Collections.reverse(filters); // changes to a response run last first
    return filters;
  }

  private static List<Filter> headers(
      Value value,
      Function<String, Filter> remove,
      BiFunction<String, String, Filter> set,
      BiFunction<String, String, Filter> add) {
    Section section = value.section("remove", "set", "add");
    List<Filter> filters = new ArrayList<>();
    section
        .list("remove")
        .forEach(name -> filters.add(name.blame(() -> remove.apply(name.text()))));
    for (String key : List.of("set", "add")) {
      for (Value.Field field : section.optional(key).map(Value::entries).orElse(List.of())) {
        Value text = field.value();
        filters.add(
            text.blame(() -> (key.equals("set") ? set : add).apply(field.key(), text.rawText())));
      }
    }
    return filters;
  }

  private static Filter requestId(Value field) {
    return Filters.requestId(
        field.isBlank() ? "x-request-id" : field.textOtherThanFlag("a field's name, or nothing"));
  }

  private static Filter rewritePrefix(Value value) {
    Section section = value.section("from", "to");
    return Filters.rewritePrefix(section.required("from").text(), section.required("to").text());
  }

  private static Filter redirect(Value value) {
    Section section = value.section("location", "status");
    return Filters.redirect(
        section.optional("status").map(Value::integer).orElse(302),
        section.required("location").text());
  }

  private static Filter respond(Value value) {
    Section section = value.section("status", "content-type", "body");
    return Filters.respond(
        section.optional("status").map(Value::integer).orElse(200),
        section.optional("content-type").map(Value::text).orElse("text/plain; charset=utf-8"),
        section.optional("body").map(Value::rawText).orElse(""));
  }

  private static Filter sticky(Value value) {
    Section section = value.section("secret", "cookie", "path", "max-age");
    Value secret = section.required("secret");
    StickySessions.Builder sticky = secret.blame(() -> StickySessions.builder(secret.secret()));
    section
        .set("cookie", Value::text, sticky::cookie)
        .set("path", Value::text, sticky::path)
        .set("max-age", Value::duration, sticky::maxAge);
    return sticky.build();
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
    String settings = name + new TreeSet<>(section.describeExcept());
    return new FilterPlan(
        name,
        (parts, owner) -> List.of(Filters.limit(parts.limiter(owner + settings, fresh), key)));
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

  /** A pool that a split chooses is hashed by its own key, not by the route's. */
  private static Filter hashing(PoolPlan pool) {
    Optional<RequestKey> source = Optional.ofNullable(pool.strategy.hashKey);
    return exchange -> source.map(key -> key.of(exchange)).ifPresent(exchange::setHashKey);
  }
}
