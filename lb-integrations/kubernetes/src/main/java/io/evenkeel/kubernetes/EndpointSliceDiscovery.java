package io.evenkeel.kubernetes;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.discovery.Discovery;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * Watches the EndpointSlices of one service.
 *
 * <pre>{@code
 * UpstreamPool pool = UpstreamPool.builder("orders")
 *     .discovery(EndpointSliceDiscovery.service("shop", "orders").port("http").build(client))
 *     .build();
 * }</pre>
 *
 * <p>Each pool that it feeds has its own watch, which ends when the pool closes. The client stays
 * the application's to close. Thread-safe.
 */
public final class EndpointSliceDiscovery implements Discovery {

  private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

  private final KubernetesClient client;
  private final ServicePort target;
  private final Duration checkInterval;

  private EndpointSliceDiscovery(
      KubernetesClient client, ServicePort target, Duration checkInterval) {
    this.checkInterval = checkInterval;
    this.client = client;
    this.target = target;
  }

  /** Starts from the service's unnamed port and its IPv4 addresses. */
  public static Builder service(String namespace, String name) {
    return new Builder(checked("namespace", namespace), checked("service", name));
  }

  /** These names become part of a URL and of a label selector. */
  private static String checked(String what, String name) {
    if (!DNS_LABEL.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "the name of a %s is up to 63 lower-case letters, digits and inner hyphens, not \"%s\""
              .formatted(what, name.replaceAll("\\p{Cntrl}", "?")));
    }
    return name;
  }

  @Override
  public void start(Feed feed) {
    CheckedInformer informer = new CheckedInformer(client, target, feed, checkInterval);
    informer.start();
    feed.onClose(informer::stop);
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final String namespace;
    private final String service;
    private String port = "";
    private String addressType = "IPv4";
    private Duration checkInterval = Duration.ofSeconds(30);

    private Builder(String namespace, String service) {
      this.namespace = namespace;
      this.service = service;
    }

    /** The name of the service's port. Default: empty, for a service's single, unnamed port. */
    public Builder port(String name) {
      port = name.isEmpty() ? name : checked("port", name);
      return this;
    }

    /** Takes IPv6 addresses instead of IPv4. Taking both would count a dual-stack pod twice. */
    public Builder ipv6(boolean ipv6) {
      addressType = ipv6 ? "IPv6" : "IPv4";
      return this;
    }

    /** How often the slices are listed, to notice a watch that has gone silent. Default 30 s. */
    public Builder checkInterval(Duration interval) {
      if (interval.isNegative() || interval.isZero()) {
        throw new IllegalArgumentException("the check's interval must be positive");
      }
      checkInterval = interval;
      return this;
    }

    /** Asks nothing of the API server until a pool starts it. */
    public EndpointSliceDiscovery build(KubernetesClient client) {
      return new EndpointSliceDiscovery(
          requireNonNull(client),
          new ServicePort(namespace, service, port, addressType),
          checkInterval);
    }
  }
}
