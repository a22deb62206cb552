package io.evenkeel.gateway.simulate;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Rows as text. Lines end in a line feed everywhere, so that outputs can be compared. */
final class Tables {
  private static final int NAME_COLUMNS = 2;

  private Tables() {}

  /** Aligned columns, with an empty line between scenarios. */
  static String text(List<Row> rows) {
    int[] widths =
        IntStream.range(0, Row.HEADINGS.size())
            .map(
                column ->
                    lines(rows).mapToInt(line -> line.get(column).length()).max().orElseThrow())
            .toArray();
    StringBuilder text = new StringBuilder(aligned(Row.HEADINGS, widths));
    String scenario = "";
    for (Row row : rows) {
      text.append(row.scenario().equals(scenario) ? "" : "\n").append(aligned(row.cells(), widths));
      scenario = row.scenario();
    }
    return text.toString();
  }

  static String csv(List<Row> rows) {
    return lines(rows)
        .map(
            line -> line.stream().map(StringEscapeUtils::escapeCsv).collect(joining(",", "", "\n")))
        .collect(joining());
  }

  private static Stream<List<String>> lines(List<Row> rows) {
    return Stream.concat(Stream.of(Row.HEADINGS), rows.stream().map(Row::cells));
  }

  private static String aligned(List<String> cells, int[] widths) {
    StringJoiner line = new StringJoiner("  ", "", "\n");
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths[column] - cell.length());
      line.add(column < NAME_COLUMNS ? cell + padding : padding + cell);
    }
    return line.toString();
  }
}
