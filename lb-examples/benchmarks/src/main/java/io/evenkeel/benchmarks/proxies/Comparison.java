package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.report.Cells;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes trials through their warm-up, and then through rounds in turn. */
record Comparison(int rounds, PrintWriter progress) {
  Result run(String title, List<Trial> trials) throws IOException, InterruptedException {
    for (Trial trial : trials) {
      warmUp(title, trial);
    }
    // Waiting for its turn takes a JVM through code that the warm-up did not, such as idle timers.
    for (int round = 0; round < rounds / 3; round++) {
      for (Trial trial : orderIn(round, trials)) {
        progress.printf(
            "%s: rehearsal %d/%d%s%n",
            title, round + 1, rounds / 3, describe(trial, measure(title, trial)));
      }
    }
    Map<String, List<Double>> micros = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      StringBuilder figures = new StringBuilder();
      for (Trial trial : orderIn(round, trials)) {
        double figure = measure(title, trial);
        micros.computeIfAbsent(trial.name(), unused -> new ArrayList<>()).add(figure);
        figures.append(describe(trial, figure));
      }
      progress.printf("%s: round %d/%d%s%n", title, round + 1, rounds, figures);
    }
    return new Result(micros);
  }

  /** The order for a round. It rotates, so that no proxy always goes first. */
  static <T> List<T> orderIn(int round, List<T> proxies) {
    List<T> order = new ArrayList<>(proxies);
    Collections.rotate(order, -round);
    return order;
  }

  /** In rounds like the measured ones, so that the JIT also sees connections open and close. */
  void warmUp(String title, Trial trial) throws IOException, InterruptedException {
    for (int round = 1; round <= trial.warmUpRounds(); round++) {
      String figure = describe(trial, measure(title, trial));
      progress.printf("%s: warm-up %d/%d%s%n", title, round, trial.warmUpRounds(), figure);
    }
  }

  private static double measure(String title, Trial trial) throws InterruptedException {
    try {
      return trial.round().measure();
    } catch (BenchmarkException | IOException e) {
      throw new BenchmarkException(trial.name() + " on " + title + ": " + e.getMessage(), e);
    }
  }

  private static String describe(Trial trial, double micros) {
    return "  " + trial.name() + " " + Cells.number(micros, 1) + " us";
  }
}
