package io.evenkeel.springcloud;

import io.evenkeel.core.upstream.Upstream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.client.ServiceInstance;

/**
 * A list of a service's instances, as a pool's members. Immutable.
 *
 * @param listed the list as Spring gave it, which its cache gives again until it expires
 */
record Instances(
    List<ServiceInstance> listed,
    Map<Upstream, ServiceInstance> byUpstream,
    List<Upstream> members) {
  private static final Logger LOG = LoggerFactory.getLogger(Instances.class);

  static final Instances NONE = of(List.of());

  /** Spring's weighted supplier lists an instance as often as its weight says. */
  static Instances of(List<ServiceInstance> listed) {
    Map<Upstream, ServiceInstance> byUpstream = new HashMap<>();
    Map<Upstream, Integer> weights = new LinkedHashMap<>();
    for (ServiceInstance instance : listed) {
      try {
        Upstream upstream = upstreamOf(instance);
        byUpstream.putIfAbsent(upstream, instance);
        weights.merge(upstream, 1, Integer::sum);
      } catch (IllegalArgumentException unusable) {
        LOG.warn(
            "An instance of {} is left out: {}", instance.getServiceId(), unusable.getMessage());
      }
    }
    List<Upstream> members =
        weights.entrySet().stream().map(it -> it.getKey().withWeight(it.getValue())).toList();
    return new Instances(listed, byUpstream, members);
  }

  static Upstream upstreamOf(ServiceInstance instance) {
    int usualPort = instance.isSecure() ? 443 : 80;
    return Upstream.of(instance.getHost(), instance.getPort() > 0 ? instance.getPort() : usualPort);
  }

  boolean hasAddressesOf(Instances other) {
    return byUpstream.keySet().equals(other.byUpstream.keySet());
  }
}
