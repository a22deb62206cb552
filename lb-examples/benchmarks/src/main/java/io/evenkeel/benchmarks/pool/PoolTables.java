package io.evenkeel.benchmarks.pool;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The timings as Markdown, with the ratios that show how cost grows with the pool. */
final class PoolTables {
  private PoolTables() {}

  static String leases(List<Timing> leases, List<Timing> floors) {
    StringBuilder table =
        new StringBuilder(
            """
        | Acquire and complete | Threads | Down | 3 members (ns) | 100 (ns) | 10,000 (ns) | 10,000 / 100 | Most bytes |
        |---|--:|---|--:|--:|--:|--:|--:|
        """);
    for (List<Timing> row : rows(leases)) {
      Timing middle = at(100, row);
      Timing large = at(10_000, row);
      table.append(
          String.format(
              Locale.ROOT,
              "| %s | %d | %s | %.1f | %.1f | %.1f | %.2f | %.0f |\n",
              middle.strategy(),
              middle.threads(),
              middle.mostlyDown() ? "9 in 10" : "none",
              at(3, row).nanos(),
              middle.nanos(),
              large.nanos(),
              large.nanos() / middle.nanos(),
              row.stream().mapToDouble(Timing::bytes).max().orElseThrow()));
    }
    for (Timing floor : floors) {
      table.append(
          String.format(
              Locale.ROOT,
              "| `AtomicInteger` floor | %d | none | - | %.1f | - | - | %.0f |\n",
              floor.threads(),
              floor.nanos(),
              floor.bytes()));
    }
    return table.toString();
  }

  static String updates(List<Timing> updates) {
    StringBuilder table =
        new StringBuilder(
            """
        | Whole-set update | Members | Time (us) | Time / (n log n), 100 members = 1 | Bytes |
        |---|--:|--:|--:|--:|
        """);
    for (List<Timing> sizes : rows(updates)) {
      double base = perNLogN(at(100, sizes));
      for (Timing update : sizes) {
        table.append(
            String.format(
                Locale.ROOT,
                "| %s | %,d | %.1f | %.2f | %,.0f |\n",
                update.strategy(),
                update.members(),
                update.nanos() / 1e3,
                perNLogN(update) / base,
                update.bytes()));
      }
    }
    return table.toString();
  }

  /** Gathers the timings that differ only in the number of members. */
  private static Collection<List<Timing>> rows(List<Timing> timings) {
    record Row(String strategy, int threads, boolean mostlyDown) {}
    Map<Row, List<Timing>> rows =
        timings.stream()
            .collect(
                Collectors.groupingBy(
                    timing -> new Row(timing.strategy(), timing.threads(), timing.mostlyDown()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return rows.values();
  }

  private static Timing at(int members, List<Timing> row) {
    return row.stream().filter(timing -> timing.members() == members).findFirst().orElseThrow();
  }

  private static double perNLogN(Timing update) {
    return update.nanos() / (update.members() * Math.log(update.members()));
  }
}
