package io.evenkeel.netty.metrics;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.access.AccessListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/**
 * The meters of one HTTP or TCP proxy, for each of its routes: requests by status, failures,
 * latency, duration and bytes.
 *
 * <pre>{@code
 * ProxyMetrics metrics = ProxyMetrics.named("public");
 * metrics.bindTo(registry);
 * HttpProxy proxy = HttpProxy.builder().pool(pool).accessListener(metrics.listener()).build();
 * }</pre>
 *
 * <p>Give the same listener to each builder that reconfigures the proxy. A route that keeps its
 * name then keeps its counts, and the meters of one that has gone are removed. For thousands of
 * routes, see {@link PrometheusRoutes}. Thread-safe.
 */
public final class ProxyMetrics implements MeterBinder, AutoCloseable {
  final MeteredRoutes routes;

  private ProxyMetrics(String name) {
    routes = new MeteredRoutes(name);
  }

  /** Meters whose {@code listener} tag has this value. They replace older ones that have it. */
  public static ProxyMetrics named(String name) {
    return new ProxyMetrics(Checks.notBlank("a listener's name", name));
  }

  /** What feeds the meters. Give it, unwrapped, to the builder of one proxy. */
  public AccessListener listener() {
    return routes;
  }

  /**
   * Registers the meters, before or after the proxy is built.
   *
   * @throws IllegalStateException if they are in another registry; use a composite one for several
   */
  @Override
  public void bindTo(MeterRegistry registry) {
    routes.bindTo(requireNonNull(registry), route -> route.bindTo(registry));
  }

  /** Removes the meters from the registry. The proxy goes on. */
  @Override
  public void close() {
    routes.unbind();
  }
}
