package io.evenkeel.netty.connection.internal;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The backends that a proxy makes for the bare pools that it is given, and so must close. */
public final class DefaultBackends {
  private final IdentityHashMap<UpstreamPool, PoolBackend> made = new IdentityHashMap<>();

  /** The given backend, or else a default one for the given pool, or else null. */
  public synchronized @Nullable PoolBackend resolve(
      @Nullable Backend backend, @Nullable UpstreamPool pool) {
    if (backend != null || pool == null) {
      return (PoolBackend) backend;
    }
    return made.computeIfAbsent(pool, key -> (PoolBackend) Backend.of(key));
  }

  public synchronized void close() {
    made.values().forEach(Backend::close);
  }
}
