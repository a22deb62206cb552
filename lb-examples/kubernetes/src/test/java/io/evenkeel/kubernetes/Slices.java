package io.evenkeel.kubernetes;

import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointConditions;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointPort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointPortBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import java.util.List;

/** Slices of the service shop/orders. */
final class Slices {
  private Slices() {}

  /** With the port "http" at 80. */
  static EndpointSlice slice(String name, Endpoint... endpoints) {
    return slice(name, List.of(port("http", 80)), endpoints);
  }

  static EndpointSlice slice(String name, List<EndpointPort> ports, Endpoint... endpoints) {
    return new EndpointSliceBuilder()
        .withNewMetadata()
        .withNamespace("shop")
        .withName(name)
        .addToLabels("kubernetes.io/service-name", "orders")
        .endMetadata()
        .withAddressType("IPv4")
        .withPorts(ports)
        .withEndpoints(endpoints)
        .build();
  }

  static EndpointPort port(String name, Integer number) {
    return new EndpointPortBuilder().withName(name).withPort(number).build();
  }

  static Endpoint ready(String address) {
    return endpoint(address, true, true, false);
  }

  static Endpoint terminating(String address) {
    return endpoint(address, false, true, true);
  }

  static Endpoint endpoint(String address, Boolean ready, Boolean serving, Boolean terminating) {
    return new EndpointBuilder()
        .withAddresses(address)
        .withConditions(new EndpointConditions(ready, serving, terminating))
        .build();
  }

  static Endpoint inZone(String zone, String address) {
    return ready(address).edit().withZone(zone).build();
  }
}
