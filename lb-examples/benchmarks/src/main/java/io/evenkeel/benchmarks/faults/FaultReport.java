package io.evenkeel.benchmarks.faults;

import io.evenkeel.benchmarks.report.BarChart;
import io.evenkeel.benchmarks.report.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The results of the faults, as a chart and a table. */
final class FaultReport {
  /** One figure of a fault, as a row of the table. */
  private record Measure(String name, ToDoubleFunction<Figures> value, int decimals) {
    String of(Figures figures) {
      double number = value.applyAsDouble(figures);
      return Double.isNaN(number) ? "-" : Cells.number(number, decimals);
    }
  }

  private static final Measure P50 = new Measure("p50, ms", Figures::p50, 0);
  private static final Measure P99 = new Measure("p99, ms", Figures::p99, 0);
  private static final Measure FAILED = new Measure("failed, %", it -> 100 * it.failed(), 2);
  private static final Measure EXTRA = new Measure("extra load, %", it -> 100 * it.extraLoad(), 1);

  private FaultReport() {}

  /** The first is the one that the chart shows. */
  private static List<Measure> measuresOf(Fault fault) {
    return switch (fault) {
      case HEALTHY -> List.of(P99, P50, FAILED, EXTRA);
      case SLOW, PAUSES -> List.of(P99, EXTRA);
      case FROZEN, FAILING -> List.of(FAILED);
      case OVERLOAD ->
          List.of(
              new Measure("served, % of capacity", it -> 100 * it.goodput(), 0),
              new Measure("p99 of those, ms", Figures::servedP99, 0));
    };
  }

  static String table(Map<Fault, Map<String, Figures>> results) {
    List<String> titles = new ArrayList<>(List.of("Fault and figure"));
    titles.addAll(results.values().iterator().next().keySet());
    StringBuilder table = new StringBuilder(Cells.heading(titles));
    results.forEach(
        (fault, byProxy) -> {
          for (Measure measure : measuresOf(fault)) {
            List<String> cells = new ArrayList<>(List.of("`" + fault + "`: " + measure.name));
            byProxy.values().forEach(figures -> cells.add(measure.of(figures)));
            table.append(Cells.row(cells));
          }
        });
    return table.toString();
  }

  /** The faults have different units, so each group is scaled to its own longest bar. */
  static BarChart chart(Map<Fault, Map<String, Figures>> results) {
    BarChart chart = new BarChart("What clients see when origins misbehave");
    results.forEach(
        (fault, byProxy) -> {
          Measure measure = measuresOf(fault).get(0);
          double longest = byProxy.values().stream().mapToDouble(measure.value).max().orElse(0);
          List<BarChart.Bar> bars = new ArrayList<>();
          byProxy.forEach(
              (name, figures) -> {
                double length = longest == 0 ? 0 : measure.value.applyAsDouble(figures) / longest;
                bars.add(new BarChart.Bar(name, length, measure.of(figures)));
              });
          String better = fault == Fault.OVERLOAD ? "more" : "less";
          chart.add(
              "When %s: %s (%s is better)".formatted(fault.description, measure.name, better),
              bars);
        });
    return chart;
  }
}
