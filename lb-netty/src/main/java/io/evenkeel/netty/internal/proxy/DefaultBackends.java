package io.evenkeel.netty.internal.proxy;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The backends that a proxy makes for pools that were given to it without one. The proxy owns them,
 * and so must close them.
 */
public final class DefaultBackends {
  /**
   * The references are weak, so that a pool which is no longer configured can be collected. A
   * backend in use is held by a route or by its pool's list of listeners.
   */
  private final Map<UpstreamPool, WeakReference<PoolBackend>> made = new WeakHashMap<>();

  /** The given backend, or else a default one for the given pool, or else null. */
  public synchronized @Nullable PoolBackend resolve(
      @Nullable Backend backend, @Nullable UpstreamPool pool) {
    if (backend != null || pool == null) {
      return (PoolBackend) backend;
    }
    WeakReference<PoolBackend> known = made.get(pool);
    PoolBackend found = known == null ? null : known.get();
    if (found == null) {
      found = (PoolBackend) Backend.of(pool);
      made.put(pool, new WeakReference<>(found));
    }
    return found;
  }

  public synchronized void close() {
    made.values().stream()
        .map(WeakReference::get)
        .filter(Objects::nonNull)
        .forEach(PoolBackend::close);
  }
}
