package io.evenkeel.core.health;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.LoadReport;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one probe found. Immutable. */
public final class ProbeResult {
  private static final ProbeResult HEALTHY = new ProbeResult(true, true, "probe passed", null);

  private final boolean healthy;
  private final boolean conclusive;
  private final String reason;
  private final @Nullable LoadReport load;

  private ProbeResult(
      boolean healthy, boolean conclusive, String reason, @Nullable LoadReport load) {
    this.load = load;
    this.conclusive = conclusive;
    this.healthy = healthy;
    this.reason = reason;
  }

  /** The upstream is fit for traffic. */
  public static ProbeResult healthy() {
    return HEALTHY;
  }

  /**
   * The upstream is fit for traffic, and says how loaded it is. The pool keeps the figure as it
   * does one from a response, under {@link LoadReport#KEY}.
   */
  public static ProbeResult healthy(LoadReport load) {
    return new ProbeResult(true, true, HEALTHY.reason, requireNonNull(load));
  }

  /** The upstream is not fit for traffic. The reason is shown to operators. */
  public static ProbeResult unhealthy(String reason) {
    return new ProbeResult(false, true, Text.printable(reason), null);
  }

  /**
   * The probe could not be made, as when this process is out of sockets. The member's health does
   * not change.
   */
  public static ProbeResult inconclusive(String reason) {
    return new ProbeResult(false, false, Text.printable(reason), null);
  }

  /** Whether this result counts toward the member's health. */
  public boolean isConclusive() {
    return conclusive;
  }

  /** Whether the probe passed. */
  public boolean isHealthy() {
    return healthy;
  }

  /** The load that the upstream reported, if it did. */
  public Optional<LoadReport> load() {
    return Optional.ofNullable(load);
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
