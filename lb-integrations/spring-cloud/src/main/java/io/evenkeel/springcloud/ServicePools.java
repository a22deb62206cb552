package io.evenkeel.springcloud;

import io.evenkeel.core.pool.UpstreamPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Consumer;

/** The bean that holds a pool for each service that the application has called. Thread-safe. */
public final class ServicePools implements AutoCloseable {
  final ScheduledThreadPoolExecutor scheduler =
      new ScheduledThreadPoolExecutor(1, ServicePools::daemon);

  private final EvenkeelProperties properties;
  private final List<PoolCustomizer> customizers;
  private final Map<String, UpstreamPool> pools = new ConcurrentSkipListMap<>();

  // Guarded by this.
  private final List<Consumer<UpstreamPool>> observers = new ArrayList<>();

  ServicePools(EvenkeelProperties properties, List<PoolCustomizer> customizers) {
    properties.check();
    this.properties = properties;
    this.customizers = customizers;
    scheduler.setRemoveOnCancelPolicy(true);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "evenkeel-timers");
    thread.setDaemon(true);
    return thread;
  }

  /** The pools by their services' names. A service has one from its first call on. */
  public Map<String, UpstreamPool> byService() {
    return Collections.unmodifiableMap(pools);
  }

  synchronized UpstreamPool poolOf(String service) {
    UpstreamPool known = pools.get(service);
    if (known != null) {
      return known;
    }
    UpstreamPool.Builder builder = UpstreamPool.builder(service).scheduler(scheduler);
    properties.applyTo(builder, service);
    customizers.forEach(customizer -> customizer.customize(service, builder));
    UpstreamPool pool = builder.build();
    pools.put(service, pool);
    observers.forEach(observer -> observer.accept(pool));
    return pool;
  }

  synchronized void forEachFromNowOn(Consumer<UpstreamPool> observer) {
    observers.add(observer);
    pools.values().forEach(observer);
  }

  /** Spring calls this as the application stops. */
  @Override
  public void close() {
    pools.values().forEach(UpstreamPool::close);
    scheduler.shutdown();
  }
}
