package io.evenkeel.benchmarks.overload;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The answers to the requests of one stretch of load. */
record Phase(List<Answer> answers, long startNanos, Duration length) {
  /** A later answer is of no use: its client would have left. */
  static final Duration DEADLINE = ofSeconds(1);

  static final String HEADING =
      "| Load | Offered/s | Useful/s | 200, median ms | 200, p99 ms | 503s | 503, median ms | 503, p99 ms | Other |\n"
          + "|---|--:|--:|--:|--:|--:|--:|--:|--:|";

  /** Leaves out what the queue still gives after the end, which would flatter the rate. */
  double usefulPerSecond() {
    return perSecond(
        answers.stream()
            .filter(answer -> answer.status() == 200 && answer.millis() <= DEADLINE.toMillis())
            .filter(answer -> answer.endNanos() - startNanos <= length.toNanos())
            .count());
  }

  long count(int status) {
    return answers.stream().filter(answer -> answer.status() == status).count();
  }

  long others() {
    return answers.size() - count(200) - count(503);
  }

  /** By nearest rank; NaN if no answer had the status. */
  double millis(int status, double quantile) {
    double[] sorted =
        answers.stream()
            .filter(answer -> answer.status() == status)
            .mapToDouble(Answer::millis)
            .sorted()
            .toArray();
    return sorted.length == 0 ? Double.NaN : sorted[(int) Math.ceil(quantile * sorted.length) - 1];
  }

  String row(String name) {
    return String.format(
            Locale.ROOT,
            "| %s | %.0f | %.1f | %.1f | %.1f | %d | %.1f | %.1f | %d |",
            name,
            perSecond(answers.size()),
            usefulPerSecond(),
            millis(200, 0.5),
            millis(200, 0.99),
            count(503),
            millis(503, 0.5),
            millis(503, 0.99),
            others())
        .replace("NaN", "-");
  }

  private double perSecond(long count) {
    return count * 1e9 / length.toNanos();
  }
}
