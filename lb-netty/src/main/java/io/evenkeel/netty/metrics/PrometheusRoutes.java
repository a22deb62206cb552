package io.evenkeel.netty.metrics;

import io.evenkeel.netty.internal.access.AccessListeners;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToDoubleFunction;

/**
 * Writes the meters of proxies as Prometheus text, without a registry. Use it for thousands of
 * routes: it keeps under 1 KiB for each where a registry keeps 9, and writes line by line.
 *
 * <pre>{@code
 * PrometheusRoutes routes = PrometheusRoutes.create();
 * routes.add(proxyMetrics); // instead of proxyMetrics.bindTo(registry)
 * routes.writeTo(page);
 * }</pre>
 *
 * <p>The series are those that Micrometer's Prometheus registry would show, in text format 0.0.4,
 * and may follow a registry's on one page. Thread-safe.
 */
public final class PrometheusRoutes {
  private static final List<String> SORTED_STATUSES = StatusClass.NAMES.stream().sorted().toList();
  private static final List<String> BUCKET_LABELS =
      LatencyHistogram.BOUNDS.stream().map(it -> ",le=\"" + it.toMillis() / 1e3 + "\"").toList();

  private final Map<String, MeteredRoutes> proxies = new ConcurrentSkipListMap<>();

  private PrometheusRoutes() {}

  /** Returns an instance with no proxy. */
  public static PrometheusRoutes create() {
    return new PrometheusRoutes();
  }

  /**
   * Starts counting a proxy's routes, until its meters are closed or others of the same name are
   * added.
   *
   * @throws IllegalStateException if the meters are bound elsewhere
   */
  public synchronized void add(ProxyMetrics metrics) {
    MeteredRoutes added = metrics.routes;
    added.bindTo(this, RouteMeters::bindToHistogram);
    proxies.put(added.listener, added);
    proxies.values().removeIf(other -> !other.isBoundTo(this));
  }

  /** Writes the current values. It holds no lock while it does, so the output may block. */
  public void writeTo(Appendable out) throws IOException {
    List<RouteMeters> routes =
        proxies.values().stream().flatMap(proxy -> proxy.routesIfBoundTo(this).stream()).toList();
    for (String protocol : List.of(AccessListeners.HTTP, AccessListeners.TCP)) {
      List<RouteMeters> some = routes.stream().filter(it -> it.protocol.equals(protocol)).toList();
      if (!some.isEmpty()) {
        new Families(out, "evenkeel_" + protocol + "_", some).write();
      }
    }
  }

  /** The metric families of the routes of one protocol. */
  private record Families(Appendable out, String prefix, List<RouteMeters> routes) {
    void write() throws IOException {
      RouteMeters any = routes.get(0);
      if (any.http) {
        requests();
      } else {
        simple("connections_total", "counter", RouteMeters.CONNECTIONS, it -> (double) it.count());
      }
      simple("failures_total", "counter", RouteMeters.FAILURES, it -> it.failures.doubleValue());
      simple(
          "received_bytes_total", "counter", RouteMeters.RECEIVED, it -> it.received.doubleValue());
      simple("sent_bytes_total", "counter", RouteMeters.SENT, it -> it.sent.doubleValue());
      duration();
      latency(any.latencyHelp());
      simple("latency_seconds_max", "gauge", any.latencyHelp(), it -> it.histogram().maxSeconds());
    }

    private void simple(String name, String type, String help, ToDoubleFunction<RouteMeters> value)
        throws IOException {
      header(name, type, help);
      for (RouteMeters route : routes) {
        sample(name, labels(route), value.applyAsDouble(route));
      }
    }

    private void requests() throws IOException {
      header("requests_total", "counter", RouteMeters.REQUESTS);
      for (RouteMeters route : routes) {
        String labels = labels(route);
        for (String status : SORTED_STATUSES) {
          double count = route.byStatus[StatusClass.NAMES.indexOf(status)].doubleValue();
          sample("requests_total", labels + ",status=\"" + status + "\"", count);
        }
      }
    }

    private void duration() throws IOException {
      header("duration_seconds", "summary", RouteMeters.DURATION);
      for (RouteMeters route : routes) {
        String labels = labels(route);
        sample("duration_seconds_count", labels, route.count());
        sample("duration_seconds_sum", labels, route.micros.doubleValue() / 1e6);
      }
    }

    private void latency(String help) throws IOException {
      header("latency_seconds", "histogram", help);
      for (RouteMeters route : routes) {
        String labels = labels(route);
        LatencyHistogram histogram = route.histogram();
        long count = 0;
        for (int bucket = 0; bucket <= BUCKET_LABELS.size(); bucket++) {
          count += histogram.countIn(bucket);
          String bound = bucket < BUCKET_LABELS.size() ? BUCKET_LABELS.get(bucket) : ",le=\"+Inf\"";
          sample("latency_seconds_bucket", labels + bound, count);
        }
        sample("latency_seconds_count", labels, count);
        sample("latency_seconds_sum", labels, histogram.totalSeconds());
      }
    }

    private void header(String name, String type, String help) throws IOException {
      out.append("# HELP " + prefix + name + " " + help + "\n");
      out.append("# TYPE " + prefix + name + " " + type + "\n");
    }

    private void sample(String name, String labels, Number value) throws IOException {
      out.append(prefix + name + "{" + labels + "} " + value + "\n");
    }

    private static String labels(RouteMeters route) {
      return "listener=\"" + escaped(route.listener) + "\",route=\"" + escaped(route.route) + "\"";
    }

    private static String escaped(String value) {
      return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
  }
}
