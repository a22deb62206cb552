package io.evenkeel.netty.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.metrics.internal.Meters;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The counts of one route. Any event loop may add to them; binding and unbinding happen under the
 * lock of {@link MeteredRoutes}.
 */
final class RouteMeters implements AccessListener {
  static final String REQUESTS = "Exchanges that have ended";
  static final String CONNECTIONS = "Connections that have ended";
  static final String FAILURES = "Those that the proxy refused or could not complete";
  static final String DURATION = "From the start to the end";
  static final String RECEIVED = "Payload from clients";
  static final String SENT = "Payload to clients";

  final String protocol;
  final boolean http;
  final String listener;
  final String route;
  final LongAdder[] byStatus =
      StatusClass.NAMES.stream().map(name -> new LongAdder()).toArray(LongAdder[]::new);
  final LongAdder failures = new LongAdder();
  final LongAdder micros = new LongAdder();
  final LongAdder received = new LongAdder();
  final LongAdder sent = new LongAdder();
  private @Nullable Meters meters;
  private volatile @Nullable LatencyHistogram histogram;

  /**
   * Takes each latency in nanoseconds. Null while unbound. In a registry it is a real timer, since
   * Micrometer has no function-based histogram.
   */
  private volatile @Nullable LongConsumer latency;

  RouteMeters(String protocol, String listener, String route) {
    this.protocol = protocol;
    this.http = protocol.equals(AccessListeners.HTTP);
    this.listener = listener;
    this.route = route;
  }

  @Override
  public void onEnd(Access access) {
    LongConsumer timer = latency;
    if (timer == null) {
      return;
    }
    Duration wait = (http ? access.timeToHead() : access.timeToConnect()).orElse(null);
    if (wait != null) {
      timer.accept(wait.toNanos());
    }
    if (access.failure().isPresent()) {
      failures.increment();
    }
    micros.add((access.duration().toNanos() + 500) / 1000);
    received.add(access.bytesReceived());
    sent.add(access.bytesSent());
    byStatus[StatusClass.of(access)].increment();
  }

  void bindTo(MeterRegistry registry) {
    Tags tags = Tags.of("listener", listener, "route", route);
    meters = Meters.bind(registry, ProxyMetrics.class, protocol, tags, this::define);
  }

  private void define(Meters group) {
    if (http) {
      for (int index = 0; index < byStatus.length; index++) {
        group.counter(
            "requests", REQUESTS, byStatus[index]::sum, "status", StatusClass.NAMES.get(index));
      }
    } else {
      group.counter("connections", CONNECTIONS, this::count);
    }
    group.counter("failures", FAILURES, failures::sum);
    group.timer("duration", DURATION, this::count, micros::sum);
    group.bytes("received", RECEIVED, received::sum);
    group.bytes("sent", SENT, sent::sum);
    Timer timer =
        group.histogram("latency", latencyHelp(), LatencyHistogram.BOUNDS.toArray(Duration[]::new));
    latency = nanos -> timer.record(nanos, NANOSECONDS);
  }

  /** Starts counting without a registry, for {@link PrometheusRoutes}. */
  void bindToHistogram() {
    LatencyHistogram fresh = new LatencyHistogram();
    histogram = fresh;
    latency = fresh::record;
  }

  LatencyHistogram histogram() {
    return requireNonNull(histogram);
  }

  String latencyHelp() {
    return http ? "From the request's head to the response's" : "Until the upstream was connected";
  }

  long count() {
    return Arrays.stream(byStatus).mapToLong(LongAdder::sum).sum();
  }

  void unbind() {
    if (meters != null) {
      meters.remove();
      meters = null;
    }
    latency = null;
  }
}
