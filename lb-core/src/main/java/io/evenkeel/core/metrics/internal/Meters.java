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
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A group of meters that share a prefix and tags, and are in their registry or out of it together.
 * A group replaces an older one of the same identity, which returns if the newer is removed first.
 *
 * <p>Any thread may bind or remove a group. Only its definition calls the methods that add a meter.
 */
public final class Meters {
  private record Identity(Class<?> binder, String prefix, Tags tags) {}

  private final MeterRegistry registry;
  private final MeterOwners owners;
  private final Identity identity;
  private final String prefix;
  private final Tags tags;
  private final Consumer<Meters> definition;

  /** Guarded by the lock of {@link #owners}. */
  private final List<Meter> meters = new ArrayList<>();

  private Meters(MeterRegistry registry, Identity identity, Consumer<Meters> definition) {
    this.registry = registry;
    this.owners = MeterOwners.of(registry);
    this.identity = identity;
    this.prefix = "evenkeel." + identity.prefix + ".";
    this.tags = identity.tags;
    this.definition = definition;
  }

  /**
   * Registers a group.
   *
   * @param binder tells apart groups that have the same prefix and tags, but other meters
   * @param definition adds the meters, at least one of them a counter; it may run again later
   */
  public static Meters bind(
      MeterRegistry registry,
      Class<?> binder,
      String prefix,
      Tags tags,
      Consumer<Meters> definition) {
    Meters group = new Meters(registry, new Identity(binder, prefix, tags), definition);
    group.owners.add(group.identity, group);
    return group;
  }

  public void counter(String name, String help, LongSupplier count, String... more) {
    meters.add(counting(name, help, count).tags(more).register(registry));
  }

  public void bytes(String name, String help, LongSupplier count) {
    meters.add(counting(name, help, count).baseUnit("bytes").register(registry));
  }

  // Micrometer holds a meter's object weakly but its function strongly. Each function therefore
  // captures its source, which would otherwise be garbage collected. A counter's also captures this
  // group, so that a later group can find and replace it.
  private FunctionCounter.Builder<LongSupplier> counting(
      String name, String help, LongSupplier count) {
    return FunctionCounter.builder(prefix + name, count, unused -> read(count))
        .description(help)
        .tags(tags);
  }

  private double read(LongSupplier count) {
    return (double) count.getAsLong();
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
    owners.remove(identity, this);
  }

  void register() {
    definition.accept(this);
  }

  void unregister() {
    meters.forEach(registry::remove);
    meters.clear();
  }
}
