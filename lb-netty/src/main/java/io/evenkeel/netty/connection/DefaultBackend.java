package io.evenkeel.netty.connection;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.internal.upstream.BackendSettings;
import io.evenkeel.netty.internal.upstream.PoolBackend;

/**
 * Gives the internal backend its public type, so that the internal class need not know that type.
 */
final class DefaultBackend extends PoolBackend implements Backend {
  DefaultBackend(UpstreamPool pool, BackendSettings settings) {
    super(pool, settings);
  }
}
