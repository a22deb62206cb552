package io.evenkeel.benchmarks.proxies;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Takes proxies through a workload: start, warm-up, then rounds in turn. */
record Comparison(Rig rig, int rounds, PrintWriter progress) {
  Result run(Workload workload, List<Contender> contenders)
      throws IOException, InterruptedException {
    progress.printf("%s: starting%n", workload.name());
    List<RunningProxy> proxies = new ArrayList<>();
    try (Origins origins = Origins.start(rig, workload.bodyBytes())) {
      try {
        for (Contender contender : contenders) {
          proxies.add(RunningProxy.start(rig, workload, contender, origins));
        }
        for (RunningProxy proxy : proxies) {
          warmUp(proxy);
        }
        Result result = measure(workload, proxies);
        origins.requireAlive();
        return result;
      } finally {
        proxies.forEach(proxy -> proxy.process().close());
      }
    }
  }

  /** The order for a round. It rotates, so that no proxy always goes first. */
  static <T> List<T> orderIn(int round, List<T> proxies) {
    List<T> order = new ArrayList<>(proxies);
    Collections.rotate(order, -round);
    return order;
  }

  /** In rounds like the measured ones, so that the JIT also sees connections open and close. */
  private void warmUp(RunningProxy proxy) throws IOException, InterruptedException {
    int seconds = proxy.contender().warmUpSeconds();
    for (int second = 1; second <= seconds; second++) {
      progress.printf(
          Locale.ROOT,
          "%s: warm-up %d/%d  %s %.1f us%n",
          proxy.workload().name(),
          second,
          seconds,
          proxy.contender().name(),
          proxy.measureRound());
    }
  }

  private Result measure(Workload workload, List<RunningProxy> proxies)
      throws IOException, InterruptedException {
    Map<String, List<Double>> micros = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      StringBuilder figures = new StringBuilder();
      for (RunningProxy proxy : orderIn(round, proxies)) {
        String name = proxy.contender().name();
        double cost = proxy.measureRound();
        micros.computeIfAbsent(name, unused -> new ArrayList<>()).add(cost);
        figures.append(String.format(Locale.ROOT, "  %s %.1f us", name, cost));
      }
      progress.printf("%s: round %d/%d%s%n", workload.name(), round + 1, rounds, figures);
    }
    return new Result(workload.name(), micros);
  }
}
