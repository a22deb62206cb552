/** Upstream pools, balancing strategies and health, for any client. */
@SuppressWarnings("module") // io.evenkeel.netty is compiled after this module
module io.evenkeel.core {
  requires transitive org.jspecify;
  requires org.slf4j;
  // Not transitive: a modular host would then need Micrometer to compile, used or not.
  requires static micrometer.core;

  exports io.evenkeel.core.balancer;
  exports io.evenkeel.core.discovery;
  exports io.evenkeel.core.health;
  exports io.evenkeel.core.metrics;
  exports io.evenkeel.core.pool;
  exports io.evenkeel.core.testing;
  exports io.evenkeel.core.testing.simulation;
  exports io.evenkeel.core.upstream;
  exports io.evenkeel.core.internal to
      io.evenkeel.netty;
  exports io.evenkeel.core.metrics.internal to
      io.evenkeel.netty;
}
