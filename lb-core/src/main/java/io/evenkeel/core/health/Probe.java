package io.evenkeel.core.health;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Upstream;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The arguments of one call to a {@link HealthChecker}. Immutable. */
public final class Probe {
  private final Upstream upstream;
  private final Duration timeout;

  private Probe(Upstream upstream, Duration timeout) {
    this.upstream = upstream;
    this.timeout = timeout;
  }

  /** Makes a probe like those that a pool makes, for testing a checker without a pool. */
  public static Probe of(Upstream upstream, Duration timeout) {
    return new Probe(requireNonNull(upstream), Checks.positive("timeout", timeout));
  }

  /** The upstream to probe. */
  public Upstream upstream() {
    return upstream;
  }

  /**
   * Where to connect: the upstream, on its {@linkplain Upstream#withProbePort probe port} if it has
   * one.
   */
  public Upstream target() {
    String port = upstream.labels().get(Upstream.PROBE_PORT);
    return port == null || !(upstream.address() instanceof InetSocketAddress)
        ? upstream
        : upstream.withPort(Integer.parseInt(port));
  }

  /** How long the pool waits for the result. */
  public Duration timeout() {
    return timeout;
  }
}
