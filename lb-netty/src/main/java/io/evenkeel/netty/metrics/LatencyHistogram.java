package io.evenkeel.netty.metrics;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.distribution.TimeWindowMax;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.LongStream;

/** A route's latencies, in a fraction of the memory of a registry's timer. Thread-safe. */
final class LatencyHistogram {
  /** The buckets' inclusive upper bounds. One more bucket takes the rest. */
  static final List<Duration> BOUNDS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toList();

  private static final long[] BOUND_NANOS = BOUNDS.stream().mapToLong(Duration::toNanos).toArray();

  private final AtomicLongArray counts = new AtomicLongArray(BOUND_NANOS.length + 1);
  private final DoubleAdder totalNanos = new DoubleAdder();

  /** The window is that of Micrometer's Prometheus registry. */
  private final TimeWindowMax max = new TimeWindowMax(Clock.SYSTEM, MINUTES.toMillis(1), 3);

  void record(long nanos) {
    int bucket = 0;
    while (bucket < BOUND_NANOS.length && nanos > BOUND_NANOS[bucket]) {
      bucket++;
    }
    counts.incrementAndGet(bucket);
    totalNanos.add((double) nanos);
    max.record((double) nanos, NANOSECONDS);
  }

  long countIn(int bucket) {
    return counts.get(bucket);
  }

  double totalSeconds() {
    return totalNanos.sum() / 1e9;
  }

  double maxSeconds() {
    return max.poll(SECONDS);
  }
}
