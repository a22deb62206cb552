package io.evenkeel.springcloud;

import io.evenkeel.core.pool.MemberSnapshot;
import io.evenkeel.core.pool.UpstreamPool;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/**
 * Actuator's view of each service's instances, at {@code /actuator/evenkeel} once it is exposed.
 */
@Endpoint(id = "evenkeel")
final class PoolsEndpoint {
  private final ServicePools pools;

  PoolsEndpoint(ServicePools pools) {
    this.pools = pools;
  }

  @ReadOperation
  public Map<String, Object> services() {
    Map<String, Object> services = new TreeMap<>();
    pools.byService().forEach((name, pool) -> services.put(name, describe(pool)));
    return services;
  }

  private static Map<String, Object> describe(UpstreamPool pool) {
    return Map.of(
        "load",
        pool.explainLoad().toString(),
        "instances",
        pool.explain().stream().map(PoolsEndpoint::describe).toList());
  }

  private static Map<String, Object> describe(MemberSnapshot member) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("address", member.upstream().authority());
    facts.put("state", member.state().toString());
    facts.put("inFlight", member.inFlight());
    facts.put("explanation", member.explanation());
    facts.put("concerns", member.concerns());
    return facts;
  }
}
