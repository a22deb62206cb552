package io.evenkeel.netty.metrics;

import io.evenkeel.core.metrics.PoolMetrics;
import io.evenkeel.core.metrics.internal.Meters;
import io.evenkeel.core.metrics.internal.UpstreamMeters;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.internal.upstream.BackendTraffic;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.Traffic;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The meters of a backend: those of {@link PoolMetrics} for its pool, and with them connections,
 * bytes and retries.
 *
 * <pre>{@code
 * Backend orders = Backend.of(pool);
 * BackendMetrics.of(orders).bindTo(registry);
 * }</pre>
 *
 * <p>Of several bindings under one pool name, a registry shows the newest that is open.
 * Thread-safe.
 */
public final class BackendMetrics implements MeterBinder, AutoCloseable {
  private final UpstreamPool pool;
  private final BackendTraffic traffic;
  private final boolean perUpstream;
  private final PoolMetrics poolMetrics;
  private final Queue<Runnable> undo = new ConcurrentLinkedQueue<>();

  private BackendMetrics(Backend backend, boolean perUpstream) {
    this.pool = backend.pool();
    this.traffic = ((PoolBackend) backend).traffic;
    this.perUpstream = perUpstream;
    this.poolMetrics = perUpstream ? PoolMetrics.of(pool) : PoolMetrics.totalsOf(pool);
  }

  /** Meters for the pool as a whole, and for each upstream. */
  public static BackendMetrics of(Backend backend) {
    return new BackendMetrics(backend, true);
  }

  /** Meters for the pool as a whole only, so that their number does not grow with it. */
  public static BackendMetrics totalsOf(Backend backend) {
    return new BackendMetrics(backend, false);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    poolMetrics.bindTo(registry);
    traffic.addReader();
    undo.add(traffic::removeReader);
    Meters totals =
        Meters.bind(
            registry,
            BackendMetrics.class,
            "pool",
            Tags.of("pool", pool.name()),
            meters -> define(traffic.total, meters));
    undo.add(totals::remove);
    if (perUpstream) {
      UpstreamMeters upstreams =
          new UpstreamMeters(
              pool,
              registry,
              BackendMetrics.class,
              (member, meters) -> define(traffic.of(member), meters));
      upstreams.start();
      undo.add(upstreams::stop);
    }
  }

  private static void define(Traffic traffic, Meters meters) {
    meters.gauge("connections.open", "Connections that are open, in use or not", traffic.open::sum);
    meters.counter("connections.opened", "Connections that were made", traffic.opened::sum);
    meters.bytes("sent", "Bytes written to upstream sockets", traffic.sent::sum);
    meters.bytes("received", "Bytes read from upstream sockets", traffic.received::sum);
    meters.counter("retries", "Attempts that were followed by another", traffic.retries::sum);
  }

  /** Removes the meters from every registry. The backend stays open. */
  @Override
  public void close() {
    poolMetrics.close();
    for (Runnable step; (step = undo.poll()) != null; ) {
      step.run();
    }
  }
}
