package io.evenkeel.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.upstream.Upstream;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointConditions;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointPort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One TCP port of one service in one address family, and how to read its members from slices. */
record ServicePort(String namespace, String service, String portName, String addressType) {

  /** The ready endpoints. Without any, those that still serve while they terminate. */
  List<Upstream> members(Collection<EndpointSlice> slices, Consumer<String> warn) {
    List<Upstream> ready = new ArrayList<>();
    List<Upstream> leaving = new ArrayList<>();
    for (EndpointSlice slice : slices) {
      Optional<Integer> port = portIn(slice);
      if (port.isEmpty()) {
        continue;
      }
      for (Endpoint endpoint : orNone(slice.getEndpoints())) {
        // The API reads an absent ready or serving as true, and an absent terminating as false.
        EndpointConditions is =
            requireNonNullElse(endpoint.getConditions(), new EndpointConditions());
        try {
          if (requireNonNullElse(is.getReady(), true)) {
            ready.add(upstream(endpoint, port.get()));
          } else if (requireNonNullElse(is.getServing(), true)
              && requireNonNullElse(is.getTerminating(), false)) {
            leaving.add(upstream(endpoint, port.get()));
          }
        } catch (IllegalArgumentException wrong) {
          // The API server takes any number as a port. One such slice must not stop the others.
          warn.accept(this + " has an endpoint that is left out: " + wrong.getMessage());
        }
      }
    }
    List<String> offered = offeredInstead(slices);
    if (!offered.isEmpty()) {
      warn.accept(this + " has no port " + wanted() + ", only " + String.join(", ", offered));
    }
    return ready.isEmpty() ? leaving : ready;
  }

  /** What the slices offer, if they have ports but not this one: most likely a wrong setting. */
  private List<String> offeredInstead(Collection<EndpointSlice> slices) {
    if (slices.stream().anyMatch(slice -> portIn(slice).isPresent())) {
      return List.of();
    }
    return slices.stream()
        .flatMap(slice -> ports(slice).map(port -> describe(slice, port)))
        .distinct()
        .toList();
  }

  /** Slices of one service may give one name different numbers, as during a rollout. */
  private Optional<Integer> portIn(EndpointSlice slice) {
    return ports(slice)
        .filter(port -> describe(slice, port).equals(wanted()))
        .map(EndpointPort::getPort)
        .findFirst();
  }

  /** The port in the words of {@link #offeredInstead}. */
  private String wanted() {
    return describe(portName, "TCP", addressType);
  }

  private static String describe(EndpointSlice slice, EndpointPort port) {
    return describe(
        requireNonNullElse(port.getName(), ""),
        requireNonNullElse(port.getProtocol(), "TCP"),
        slice.getAddressType());
  }

  private static String describe(String name, String protocol, String addressType) {
    return (name.isEmpty() ? "<unnamed>" : name) + " (" + protocol + ", " + addressType + ")";
  }

  private static Stream<EndpointPort> ports(EndpointSlice slice) {
    return orNone(slice.getPorts()).stream().filter(port -> port.getPort() != null);
  }

  private Upstream upstream(Endpoint endpoint, int port) {
    // An endpoint has at least one address, and any further ones are the same pod.
    Upstream upstream =
        Upstream.of(endpoint.getAddresses().get(0), port)
            .withLabel(Upstream.HOST_NAME, service + "." + namespace + ".svc");
    String zone = endpoint.getZone();
    return zone == null ? upstream : upstream.withLabel(Upstream.ZONE, zone);
  }

  /** The API server writes an empty list as null. */
  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  @Override
  public String toString() {
    return "service " + namespace + "/" + service;
  }
}
