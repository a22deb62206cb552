package io.evenkeel.core.health;

import io.evenkeel.core.internal.Text;

/** What one probe found. Immutable. */
public final class ProbeResult {
  private static final ProbeResult HEALTHY = new ProbeResult(true, "probe passed");

  private final boolean healthy;
  private final String reason;

  private ProbeResult(boolean healthy, String reason) {
    this.healthy = healthy;
    this.reason = reason;
  }

  /** The upstream is fit for traffic. */
  public static ProbeResult healthy() {
    return HEALTHY;
  }

  /** The upstream is not fit for traffic. The reason is shown to operators. */
  public static ProbeResult unhealthy(String reason) {
    return new ProbeResult(false, Text.printable(reason));
  }

  /** Whether the probe passed. */
  public boolean isHealthy() {
    return healthy;
  }

  /** What the probe found, on one line. */
  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return reason;
  }
}
