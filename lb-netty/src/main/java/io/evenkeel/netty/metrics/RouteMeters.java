package io.evenkeel.netty.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.metrics.internal.Meters;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The counts of one route. Any event loop may add to them; binding and unbinding happen under the
 * lock of {@link MeteredRoutes}.
 */
final class RouteMeters implements AccessListener {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final String protocol;
  private final boolean http;
  private final String listener;
  private final String route;
  private final LongAdder[] byStatus =
      StatusClass.NAMES.stream().map(name -> new LongAdder()).toArray(LongAdder[]::new);
  private final LongAdder failures = new LongAdder();
  private final LongAdder micros = new LongAdder();
  private final LongAdder received = new LongAdder();
  private final LongAdder sent = new LongAdder();
  private @Nullable Meters meters;

  /**
   * Null while unbound. Latency needs a real timer, since Micrometer has no function-based
   * histogram.
   */
  private volatile @Nullable Timer latency;

  RouteMeters(String protocol, String listener, String route) {
    this.protocol = protocol;
    this.http = protocol.equals(AccessListeners.HTTP);
    this.listener = listener;
    this.route = route;
  }

  @Override
  public void onEnd(Access access) {
    Timer timer = latency;
    if (timer == null) {
      return;
    }
    Duration wait = (http ? access.timeToHead() : access.timeToConnect()).orElse(null);
    if (wait != null) {
      timer.record(wait.toNanos(), NANOSECONDS);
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
    Meters bound = new Meters(registry, protocol, "listener", listener, "route", route);
    meters = bound;
    if (http) {
      for (int index = 0; index < byStatus.length; index++) {
        bound.counter(
            "requests",
            "Exchanges that have ended",
            byStatus[index]::sum,
            "status",
            StatusClass.NAMES.get(index));
      }
    } else {
      bound.counter("connections", "Connections that have ended", this::count);
    }
    bound.counter("failures", "Those that the proxy refused or could not complete", failures::sum);
    bound.timer("duration", "From the start to the end", this::count, micros::sum);
    bound.bytes("received", "Payload from clients", received::sum);
    bound.bytes("sent", "Payload to clients", sent::sum);
    latency =
        bound.histogram(
            "latency",
            http ? "From the request's head to the response's" : "Until the upstream was connected",
            BUCKETS);
  }

  private long count() {
    return Arrays.stream(byStatus).mapToLong(LongAdder::sum).sum();
  }

  void unbind() {
    latency = null;
    if (meters != null) {
      meters.remove();
      meters = null;
    }
  }
}
