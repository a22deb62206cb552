package io.evenkeel.netty.metrics;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.metrics.internal.Meters;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.memory.MemoryBudget;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The meters of a memory budget: its limit, how much is in use, and what a shortage has cost.
 *
 * <pre>{@code
 * MemoryMetrics.of(MemoryBudget.shared()).bindTo(registry);
 * }</pre>
 *
 * <p>Thread-safe.
 */
public final class MemoryMetrics implements MeterBinder, AutoCloseable {
  private final Budget budget;
  private final String name;
  private final Queue<Meters> bound = new ConcurrentLinkedQueue<>();

  private MemoryMetrics(MemoryBudget budget, String name) {
    this.budget = (Budget) requireNonNull(budget);
    this.name = Checks.notBlank("a budget's name", name);
  }

  /** Meters whose {@code budget} tag is {@code default}. */
  public static MemoryMetrics of(MemoryBudget budget) {
    return of(budget, "default");
  }

  /** Meters whose {@code budget} tag has this value. They replace older ones that have it. */
  public static MemoryMetrics of(MemoryBudget budget, String name) {
    return new MemoryMetrics(budget, name);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    bound.add(
        Meters.bind(
            registry, MemoryMetrics.class, "memory", Tags.of("budget", name), this::define));
  }

  private void define(Meters meters) {
    meters.gauge("limit.bytes", "The most that may be held for peers", budget::limit);
    meters.gauge("used.bytes", "What is held for peers now", budget::used);
    meters.counter("aborted", "Connections and exchanges aborted to free memory", budget::aborted);
    meters.counter("refused", "New work refused for lack of memory", budget::refused);
  }

  /** Removes the meters from every registry. */
  @Override
  public void close() {
    for (Meters meters; (meters = bound.poll()) != null; ) {
      meters.remove();
    }
  }
}
