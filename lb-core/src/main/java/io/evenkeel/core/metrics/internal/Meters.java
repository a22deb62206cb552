package io.evenkeel.core.metrics.internal;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A group of meters that share a prefix and tags, and are removed from their registry together. Not
 * thread-safe.
 */
public final class Meters {
  private final MeterRegistry registry;
  private final String prefix;
  private final Tags tags;
  private final List<Meter> meters = new ArrayList<>();

  public Meters(MeterRegistry registry, String prefix, String... tags) {
    this.registry = registry;
    this.prefix = "evenkeel." + prefix + ".";
    this.tags = Tags.of(tags);
  }

  public void counter(String name, String help, LongSupplier count, String... more) {
    meters.add(counting(name, help, count).tags(more).register(registry));
  }

  public void bytes(String name, String help, LongSupplier count) {
    meters.add(counting(name, help, count).baseUnit("bytes").register(registry));
  }

  // Micrometer holds a meter's object weakly but its function strongly. Each function therefore
  // captures its source, which would otherwise be garbage collected.
  private FunctionCounter.Builder<LongSupplier> counting(
      String name, String help, LongSupplier count) {
    return FunctionCounter.builder(prefix + name, count, unused -> (double) count.getAsLong())
        .description(help)
        .tags(tags);
  }

  public void gauge(String name, String help, Supplier<Number> value, String... more) {
    meters.add(
        Gauge.builder(prefix + name, value)
            .description(help)
            .tags(tags)
            .tags(more)
            .register(registry));
  }

  public void timer(String name, String help, LongSupplier count, LongSupplier micros) {
    meters.add(
        FunctionTimer.builder(
                prefix + name,
                count,
                unused -> count.getAsLong(),
                unused -> (double) micros.getAsLong(),
                TimeUnit.MICROSECONDS)
            .description(help)
            .tags(tags)
            .register(registry));
  }

  public Timer histogram(String name, String help, Duration... buckets) {
    Timer timer =
        Timer.builder(prefix + name)
            .description(help)
            .tags(tags)
            .serviceLevelObjectives(buckets)
            .register(registry);
    meters.add(timer);
    return timer;
  }

  public void remove() {
    meters.forEach(registry::remove);
    meters.clear();
  }
}
