/** Upstream pools, balancing strategies and health, for any client. */
@SuppressWarnings("module") // the modules that it names are compiled after this one
module io.evenkeel.core {
  requires transitive org.jspecify;
  requires org.slf4j;
  // This is not transitive, because every modular application would then need Micrometer to
  // compile.
  requires static micrometer.core;

  exports io.evenkeel.core.balancer;
  exports io.evenkeel.core.call;
  exports io.evenkeel.core.discovery;
  exports io.evenkeel.core.health;
  exports io.evenkeel.core.metrics;
  exports io.evenkeel.core.pool;
  exports io.evenkeel.core.testing;
  exports io.evenkeel.core.testing.simulation;
  exports io.evenkeel.core.upstream;
  exports io.evenkeel.core.call.internal to
      io.evenkeel.netty;
  exports io.evenkeel.core.internal to
      io.evenkeel.jdk,
      io.evenkeel.netty;
  exports io.evenkeel.core.metrics.internal to
      io.evenkeel.netty;
}
