package io.evenkeel.benchmarks.origin;

import static io.evenkeel.benchmarks.origin.Server.BUSYBOX;
import static io.evenkeel.benchmarks.origin.Server.NGINX;
import static io.evenkeel.benchmarks.origin.Server.ORIGIN;
import static java.util.Objects.requireNonNull;

import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.Quartiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Rounds, in each of which every server had one run. Ratios are taken within a round. */
record Rounds(List<Map<String, AbRun>> all) {
  /** The origin's least rate, as a multiple of busybox's. */
  static final double TARGET = 1.25;

  /** The servers take turns to go first. */
  static Rounds run(int count, List<Server> servers, Sandbox sandbox)
      throws IOException, InterruptedException {
    List<Map<String, AbRun>> all = new ArrayList<>();
    for (int round = 0; round < count; round++) {
      Map<String, AbRun> runs = new HashMap<>();
      for (int turn = 0; turn < servers.size(); turn++) {
        Server server = servers.get((round + turn) % servers.size());
        runs.put(server.name(), AbRun.against(server, sandbox));
      }
      all.add(runs);
    }
    return new Rounds(all);
  }

  boolean meetsTarget() {
    return ratio(ORIGIN, BUSYBOX).median() >= TARGET;
  }

  /** The longest request shows where a rate was set by one connection's wait to be accepted. */
  String table() {
    StringBuilder table =
        new StringBuilder(
            """
            | Server | Requests/s | To busybox's | To nginx's | Longest request |
            |---|--:|--:|--:|--:|
            """);
    for (String server : List.of(ORIGIN, BUSYBOX, NGINX)) {
      table.append(
          String.format(
              Locale.ROOT,
              "| %s | %,.0f | %s | %s | %,.0f ms |\n",
              server,
              over(round -> runOf(server, round).perSecond()).median(),
              ratioCell(server, BUSYBOX),
              ratioCell(server, NGINX),
              over(round -> runOf(server, round).longestMillis()).median()));
    }
    return table.toString();
  }

  private String ratioCell(String server, String reference) {
    Quartiles ratio = ratio(server, reference);
    return server.equals(reference)
        ? "1"
        : String.format(
            Locale.ROOT, "%.2f (%.2f–%.2f)", ratio.median(), ratio.lower(), ratio.upper());
  }

  Quartiles ratio(String server, String reference) {
    return over(round -> runOf(server, round).perSecond() / runOf(reference, round).perSecond());
  }

  private Quartiles over(ToDoubleFunction<Map<String, AbRun>> figure) {
    return Quartiles.of(all.stream().map(figure::applyAsDouble).toList());
  }

  private static AbRun runOf(String server, Map<String, AbRun> round) {
    return requireNonNull(round.get(server));
  }
}
