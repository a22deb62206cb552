package io.evenkeel.core.metrics;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.UpstreamPool;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The meters of a pool and of each of its upstreams: requests by outcome, latency, load, health,
 * ejections and the wait queue.
 *
 * <pre>{@code
 * PoolMetrics metrics = PoolMetrics.of(pool);
 * metrics.bindTo(registry);
 * }</pre>
 *
 * <p>The pool counts only while it is bound, and the registry reads those counts when it publishes.
 * An upstream's meters are added when it joins and removed when it leaves. Of several bindings
 * under one pool name, a registry shows the newest that is open. Only {@link UpstreamPool#acquire}
 * counts refusals; an empty {@code tryAcquire} is not counted. Thread-safe.
 */
@SuppressWarnings("exports") // an application that uses this brings Micrometer
public final class PoolMetrics implements MeterBinder, AutoCloseable {
  private final UpstreamPool pool;
  private final boolean perUpstream;
  private final Queue<PoolBinding> bindings = new ConcurrentLinkedQueue<>();

  private PoolMetrics(UpstreamPool pool, boolean perUpstream) {
    this.pool = requireNonNull(pool);
    this.perUpstream = perUpstream;
  }

  /** Makes meters for the pool as a whole, and for each upstream. */
  public static PoolMetrics of(UpstreamPool pool) {
    return new PoolMetrics(pool, true);
  }

  /**
   * Makes meters for the pool as a whole only, so that their number does not grow with the pool.
   */
  public static PoolMetrics totalsOf(UpstreamPool pool) {
    return new PoolMetrics(pool, false);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    PoolBinding binding = new PoolBinding(pool, registry, perUpstream);
    binding.start();
    bindings.add(binding);
  }

  /** Removes the meters from every registry. The pool stays open. */
  @Override
  public void close() {
    for (PoolBinding binding; (binding = bindings.poll()) != null; ) {
      binding.stop();
    }
  }
}
