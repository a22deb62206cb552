package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.exchange.RequestKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's {@code balancer}, with the keys that tune and wrap it. */
final class StrategyPlan {
  private static final String HASH = "consistent-hash";
  private static final Map<String, Balancer> BY_NAME =
      Stream.of(
              Balancer.leastConnections(),
              Balancer.adaptive(),
              Balancer.roundRobin(),
              Balancer.twoChoices(),
              Balancer.random(),
              Balancer.peakEwma(),
              Balancer.consistentHash())
          .collect(toMap(Balancer::toString, balancer -> balancer));

  final Balancer balancer;

  /** Null unless the pool hashes. */
  final @Nullable RequestKey hashKey;

  /** False if the key is one that only HTTP has. */
  final boolean suitsTcp;

  StrategyPlan(Section pool, List<Upstream> upstreams, boolean discoversPriorities) {
    String name =
        pool.optional("balancer")
            .map(word -> word.oneOf("balancer", BY_NAME.keySet()))
            .orElse("least-connections");
    if (!name.equals(HASH)) {
      pool.forbid("applies only with 'balancer: consistent-hash'", "hash");
    }
    Section hash = pool.section("hash", "key", "load-factor");
    Optional<Value> key = hash.optional("key");
    hashKey =
        name.equals(HASH) ? key.map(RequestKeys::of).orElse(RequestKey.clientAddress()) : null;
    suitsTcp = key.map(value -> value instanceof Value.Scalar).orElse(true);

    Balancer chosen =
        hash.optional("load-factor")
            .map(factor -> factor.blame(() -> Balancer.consistentHash(factor.number())))
            .orElse(requireNonNull(BY_NAME.get(name)));
    // Innermost first: a subset of each zone, the nearest zone of each priority.
    for (Value subset : pool.optional("subset").stream().toList()) {
      chosen = subset(subset, chosen);
    }
    for (Value zone : pool.optional("prefer-zone").stream().toList()) {
      chosen = preferZone(zone, chosen, upstreams);
    }
    boolean tiered =
        discoversPriorities || upstreams.stream().anyMatch(upstream -> upstream.priority() > 0);
    balancer = tiered ? Balancer.priorityTiers(chosen) : chosen;
  }

  private static Balancer subset(Value value, Balancer inner) {
    Section subset = value.section("size", "client-index");
    int size = subset.required("size").integer();
    int index = subset.required("client-index").integer();
    return value.blame(() -> Balancer.subset(index, size, inner));
  }

  private static Balancer preferZone(Value value, Balancer inner, List<Upstream> upstreams) {
    Optional<Section> section =
        Optional.of(value)
            .filter(Value.Mapping.class::isInstance)
            .map(mapping -> mapping.section("zone", "min-healthy"));
    String zone = section.map(it -> it.required("zone")).orElse(value).name();
    if (upstreams.stream().noneMatch(it -> it.labels().containsKey(Upstream.ZONE))) {
      throw value.error("no upstream of this pool has a 'zone'");
    }
    return section
        .flatMap(it -> it.optional("min-healthy"))
        .map(least -> least.blame(() -> Balancer.preferZone(zone, least.number(), inner)))
        .orElseGet(() -> Balancer.preferZone(zone, inner));
  }
}
