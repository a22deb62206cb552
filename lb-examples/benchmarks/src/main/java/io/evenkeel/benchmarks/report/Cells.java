package io.evenkeel.benchmarks.report;

import java.util.List;
import java.util.Locale;

/** How figures are spelt in tables, whatever the machine's locale. */
public final class Cells {
  private Cells() {}

  public static String number(double value, int decimals) {
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  public static String ratio(Quartiles ratios) {
    return "%s (%s–%s)"
        .formatted(
            number(ratios.median(), 2), number(ratios.lower(), 2), number(ratios.upper(), 2));
  }

  public static String row(String... cells) {
    return row(List.of(cells));
  }

  public static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  public static String heading(String... titles) {
    return heading(List.of(titles));
  }

  /** The first column names the row, and the rest hold figures. */
  public static String heading(List<String> titles) {
    return row(titles) + "|---|" + "--:|".repeat(titles.size() - 1) + "\n";
  }
}
