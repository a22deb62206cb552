package io.evenkeel.benchmarks.report;

import java.util.List;

/** The median of some figures, and the range that holds the middle half of them. */
public record Quartiles(double lower, double median, double upper) {
  public static Quartiles of(List<Double> figures) {
    if (figures.isEmpty()) {
      throw new IllegalArgumentException("no figures");
    }
    List<Double> sorted = figures.stream().sorted().toList();
    return new Quartiles(quantile(sorted, 0.25), quantile(sorted, 0.5), quantile(sorted, 0.75));
  }

  /** Interpolates between the two nearest ranks. */
  private static double quantile(List<Double> sorted, double fraction) {
    double rank = fraction * (sorted.size() - 1);
    double below = sorted.get((int) Math.floor(rank));
    double above = sorted.get((int) Math.ceil(rank));
    return below + (above - below) * (rank - Math.floor(rank));
  }
}
