package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what wrk prints, since its exit status is 0 however many requests failed. */
final class WrkReport {
  private static final Pattern TOTAL = Pattern.compile("(\\d+) requests in ");

  /** wrk prints these lines only when a count in them is above zero. */
  private static final Pattern FAILURES =
      Pattern.compile("(?:Socket errors|Non-2xx or 3xx responses): .*");

  private WrkReport() {}

  static long answeredRequests(String output) {
    Matcher total = TOTAL.matcher(output);
    if (!total.find()) {
      throw new BenchmarkException("wrk gave no report: " + output.strip());
    }
    List<String> failures = FAILURES.matcher(output).results().map(line -> line.group()).toList();
    if (!failures.isEmpty()) {
      throw new BenchmarkException("requests failed (" + String.join("; ", failures) + ")");
    }
    long requests = Long.parseLong(total.group(1));
    if (requests == 0) {
      throw new BenchmarkException("no request was answered");
    }
    return requests;
  }
}
