package io.evenkeel.core.upstream;

import io.evenkeel.core.internal.Text;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * What an upstream says of its own load, with the metric names of ORCA (Open Request Cost
 * Aggregation). The proxies read one from each response that has it. A plain client passes it on
 * itself:
 *
 * <pre>{@code
 * lease.report(LoadReport.KEY, LoadReport.ofUtilization(0.7));
 * }</pre>
 *
 * <p>Immutable.
 */
public final class LoadReport {
  /** The key under which the proxies report, and which the adaptive strategy reads. */
  public static final Key<LoadReport> KEY = Key.named("load");

  /** The response header that holds a report. */
  public static final String HEADER = "endpoint-load-metrics";

  private static final String APPLICATION = "application_utilization";
  private static final String CPU = "cpu_utilization";

  /** A server can run above its quota, but not by this much. */
  private static final double HIGHEST_UTILIZATION = 10;

  private final Map<String, Double> metrics;
  private final OptionalDouble utilization;

  private LoadReport(Map<String, Double> metrics) {
    this.metrics = Map.copyOf(metrics);
    // In ORCA's binary form an unset number is 0, so a 0 gives way to the next metric.
    double application = metrics.getOrDefault(APPLICATION, Double.NaN);
    double value =
        application > 0 && isPlausible(application)
            ? application
            : metrics.getOrDefault(CPU, application);
    utilization = isPlausible(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  private static boolean isPlausible(double utilization) {
    return utilization >= 0 && utilization <= HIGHEST_UTILIZATION;
  }

  /** Makes a report of metrics such as {@code cpu_utilization} or {@code named_metrics.queue}. */
  public static LoadReport of(Map<String, Double> metrics) {
    return new LoadReport(metrics);
  }

  /** Makes a report of an {@code application_utilization}, where 1 means fully used. */
  public static LoadReport ofUtilization(double utilization) {
    return of(Map.of(APPLICATION, utilization));
  }

  /**
   * Reads the value of a {@link #HEADER}, in its {@code TEXT}, {@code JSON} or {@code BIN} form.
   * The result is empty if that is malformed, or longer than 4 KiB.
   */
  public static Optional<LoadReport> parse(String value) {
    return Optional.ofNullable(OrcaFormat.parse(value)).map(LoadReport::of);
  }

  /** Every metric by its name, as it was reported. */
  public Map<String, Double> metrics() {
    return metrics;
  }

  /**
   * The {@code application_utilization}, or else the {@code cpu_utilization}. Empty unless it is a
   * number from 0 to 10.
   */
  public OptionalDouble utilization() {
    return utilization;
  }

  @Override
  public String toString() {
    return Text.printable(new TreeMap<>(metrics).toString());
  }
}
