package io.evenkeel.gateway.simulate;

import static java.util.stream.Collectors.groupingBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A panel for each scenario and a line for each strategy, all on one logarithmic scale. */
final class Chart {
  private static final int MARGIN = 16;
  private static final int LEGEND_HEIGHT = 56;
  private static final int LINE_HEIGHT = 18;
  private static final int NAMES_WIDTH = 236;
  private static final int PLOT_WIDTH = 230;
  private static final int PANEL_WIDTH = NAMES_WIDTH + PLOT_WIDTH + 84;
  private static final String INK = "#222222";
  private static final String FAINT = "#666666";
  private static final String ERRORS = "#b3261e";

  /** Marks differ in size too, for readers who cannot tell their colours apart. */
  private record Mark(String name, ToDoubleFunction<Row> millis, int radius, String colour) {}

  private static final List<Mark> MARKS =
      List.of(
          new Mark("p99.9", Row::p999, 6, "#e69f00"),
          new Mark("p99", Row::p99, 4, "#0072b2"),
          new Mark("p50", Row::p50, 3, INK));

  private final Svg svg = new Svg();
  private final int lowestDecade;
  private final int highestDecade;

  private Chart(List<Row> rows) {
    lowestDecade = (int) Math.floor(log(rows.stream().mapToDouble(Row::p50).min().orElse(1)));
    highestDecade = 1 + (int) log(rows.stream().mapToDouble(Row::p999).max().orElse(1));
  }

  static String svg(List<Row> rows) {
    Map<String, List<Row>> panels =
        rows.stream().collect(groupingBy(Row::scenario, LinkedHashMap::new, Collectors.toList()));
    int columns = panels.size() > 1 ? 2 : 1;
    int height = LINE_HEIGHT * (3 + panels.values().stream().mapToInt(List::size).max().orElse(0));
    Chart chart = new Chart(rows);
    chart.legend();
    int index = 0;
    for (List<Row> panel : panels.values()) {
      chart.panel(
          panel, MARGIN + index % columns * PANEL_WIDTH, LEGEND_HEIGHT + index / columns * height);
      index++;
    }
    int panelsDown = (panels.size() + columns - 1) / columns;
    return chart.svg.document(MARGIN + columns * PANEL_WIDTH, LEGEND_HEIGHT + panelsDown * height);
  }

  private void legend() {
    svg.text(MARGIN, 24, "start", INK, "Simulated latency in ms, log scale");
    int x = MARGIN + NAMES_WIDTH + 140;
    for (Mark mark : MARKS) {
      svg.dot(x, 20, mark.radius, mark.colour);
      svg.text(x + 10, 24, "start", INK, mark.name);
      x -= 64;
    }
  }

  private void panel(List<Row> rows, int left, int top) {
    int plot = left + NAMES_WIDTH;
    int right = plot + PLOT_WIDTH + 56;
    int bottom = top + LINE_HEIGHT * rows.size() + 6;
    svg.heading(left, top, rows.get(0).scenario());
    svg.text(right, top, "end", FAINT, "errors");
    for (int decade = lowestDecade; decade <= highestDecade; decade++) {
      double millis = StrictMath.pow(10, decade);
      long x = plot + offset(millis);
      svg.line(x, top + 6, x, bottom, "#dddddd");
      svg.text(x, bottom + 14, "middle", FAINT, Row.decimal(millis, 0));
    }
    int y = top - 4;
    for (Row row : rows) {
      y += LINE_HEIGHT;
      svg.text(plot - 8, y + 4, "end", INK, row.strategy());
      svg.line(plot + offset(row.p50()), y, plot + offset(row.p999()), y, FAINT);
      for (Mark mark : MARKS) {
        svg.dot(plot + offset(mark.millis.applyAsDouble(row)), y, mark.radius, mark.colour);
      }
      String errors = Row.decimal(row.errorPercent(), 2) + "%";
      svg.text(right, y + 4, "end", row.errorPercent() > 0 ? ERRORS : FAINT, errors);
    }
  }

  private long offset(double millis) {
    return Math.round(PLOT_WIDTH * (log(millis) - lowestDecade) / (highestDecade - lowestDecade));
  }

  private static double log(double millis) {
    return StrictMath.log10(Math.max(1, millis));
  }
}
