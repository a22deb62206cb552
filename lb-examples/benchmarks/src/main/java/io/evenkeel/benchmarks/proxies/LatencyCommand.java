package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.client.Latencies;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Quartiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

/** The {@code latency} subcommand. */
@Command(
    name = "latency",
    description = "Compares the p99 of the gateway and HAProxy at a fixed half load.",
    sortOptions = false)
public final class LatencyCommand extends ComparisonPart {

  private static final int CAPACITY_ROUNDS = 3;

  /**
   * For the JIT of this JVM, and for the paths that a proxy takes only when it has time to idle.
   */
  private static final int PACED_WARM_UP_ROUNDS = 5;

  LatencyCommand() {}

  @Override
  Plan plan() {
    return smallRequestsWith(new Haproxy());
  }

  @Override
  String compare(Rig rig, String conditions) throws IOException, InterruptedException {
    Comparison comparison = new Comparison(options.rounds, progress());
    try (Stage stage = Stage.open(rig, Workload.HTTP)) {
      List<RunningProxy> proxies = new ArrayList<>();
      for (Contender contender : plan().contenders()) {
        RunningProxy proxy = stage.start(contender);
        comparison.warmUp("latency", proxy.cost());
        proxies.add(proxy);
      }
      int rate = halfTheCapacityOf(proxies.get(0));
      progress().printf("latency: p99 at %d requests a second%n", rate);
      Map<String, List<Latencies>> rounds = new LinkedHashMap<>();
      List<Trial> trials = new ArrayList<>();
      for (RunningProxy proxy : proxies) {
        List<Latencies> own = new ArrayList<>();
        rounds.put(proxy.contender().name(), own);
        trials.add(paced(proxy, rate, own));
      }
      Result p99s = comparison.run("latency", trials);
      rounds.replaceAll((name, all) -> all.subList(all.size() - options.rounds, all.size()));
      requirePaceKept(allOf(Haproxy.NAME, rounds).micros(0.5), rate);
      return """
          %s
          %s requests a second, in %d alternating one-second rounds, after %d s of full load for each JVM.

          %s"""
          .formatted(
              table(rounds, p99s),
              Cells.number(rate, 0),
              options.rounds,
              options.warmUpSeconds,
              conditions);
    }
  }

  private static int halfTheCapacityOf(RunningProxy proxy)
      throws IOException, InterruptedException {
    List<Double> rates = new ArrayList<>();
    for (int round = 0; round < CAPACITY_ROUNDS; round++) {
      rates.add((double) proxy.load() / RunningProxy.ROUND.toSeconds());
    }
    return (int) Math.ceil(Quartiles.of(rates).median() / 2);
  }

  private Trial paced(RunningProxy proxy, int rate, List<Latencies> rounds) {
    return new Trial(
        proxy.contender().name(),
        Math.min(PACED_WARM_UP_ROUNDS, options.warmUpSeconds),
        () -> {
          try (Clients clients = proxy.newClients()) {
            clients.growTo(Workload.CONNECTIONS);
            // Opens the upstream connections that were closed while the others had their turns.
            clients.saturate(Workload.CONNECTIONS, RunningProxy.ROUND.dividedBy(10));
            Latencies round = clients.atRate(rate, RunningProxy.ROUND);
            rounds.add(round);
            return round.micros(0.99);
          }
        });
  }

  /**
   * A backlog in the client would give every proxy the same long delay, and so a ratio near 1. By
   * Little's law, a request at full load takes the connections divided by the rate.
   */
  static void requirePaceKept(double haproxyMedianMicros, int halfRate) {
    if (haproxyMedianMicros > 1e6 * Workload.CONNECTIONS / (2 * halfRate)) {
      throw new BenchmarkException(
          "the machine could not keep to %d requests a second: HAProxy's median was %s us, which is worse than at full load."
              .formatted(halfRate, Cells.number(haproxyMedianMicros, 0)));
    }
  }

  private static Latencies allOf(String proxy, Map<String, List<Latencies>> rounds) {
    return Latencies.merge(rounds.getOrDefault(proxy, List.of()));
  }

  /** Judges the p99 of all requests: the median round would hide a pause that most rounds lack. */
  private static String table(Map<String, List<Latencies>> rounds, Result p99s) {
    StringBuilder table =
        new StringBuilder(
            Cells.heading(
                "Proxy",
                "p50, µs",
                "p99, µs",
                "p99.9, µs",
                "Slowest, µs",
                "p99 to HAProxy's",
                "The same, round by round"));
    double baseline = allOf(Haproxy.NAME, rounds).micros(0.99);
    rounds.forEach(
        (name, own) -> {
          Latencies all = Latencies.merge(own);
          List<String> cells = new ArrayList<>(List.of(name));
          for (double quantile : List.of(0.5, 0.99, 0.999, 1.0)) {
            cells.add(Cells.number(all.micros(quantile), 0));
          }
          double ratio = all.micros(0.99) / baseline;
          cells.addAll(
              name.equals(Haproxy.NAME)
                  ? List.of("-", "-")
                  : List.of(Cells.number(ratio, 2), Cells.ratio(p99s.ratio(name, Haproxy.NAME))));

          table.append(Cells.row(cells));
        });
    return table.toString();
  }
}
