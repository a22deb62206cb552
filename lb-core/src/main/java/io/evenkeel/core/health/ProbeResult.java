package io.evenkeel.core.health;

import io.evenkeel.core.internal.Text;

/** What one probe found. Immutable. */
public final class ProbeResult {
  private static final ProbeResult HEALTHY = new ProbeResult(true, true, "probe passed");

  private final boolean healthy;
  private final boolean conclusive;
  private final String reason;

  private ProbeResult(boolean healthy, boolean conclusive, String reason) {
    this.conclusive = conclusive;
    this.healthy = healthy;
    this.reason = reason;
  }

  /** The upstream is fit for traffic. */
  public static ProbeResult healthy() {
    return HEALTHY;
  }

  /** The upstream is not fit for traffic. The reason is shown to operators. */
  public static ProbeResult unhealthy(String reason) {
    return new ProbeResult(false, true, Text.printable(reason));
  }

  /**
   * The probe could not be made, as when this process is out of sockets. The member's health does
   * not change.
   */
  public static ProbeResult inconclusive(String reason) {
    return new ProbeResult(false, false, Text.printable(reason));
  }

  /** Whether this result counts toward the member's health. */
  public boolean isConclusive() {
    return conclusive;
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
