package io.evenkeel.springcloud;

import io.evenkeel.core.pool.UpstreamPool;

/** A bean of this type sets up what the properties cannot, such as a strategy of your own. */
@FunctionalInterface
public interface PoolCustomizer {
  /** Called once for each service, after the properties have been applied, on any thread. */
  void customize(String service, UpstreamPool.Builder pool);
}
