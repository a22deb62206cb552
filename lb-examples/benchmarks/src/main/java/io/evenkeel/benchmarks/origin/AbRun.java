package io.evenkeel.benchmarks.origin;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of ApacheBench in which every request succeeded. */
record AbRun(double perSecond, double longestMillis) {
  static final Program PROGRAM = new Program("ab", "apache2-utils");
  static final int REQUESTS = 1000;
  static final int CONCURRENCY = 100;

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Pattern FAILURES =
      Pattern.compile("(?:Failed requests|Write errors|Non-2xx responses): +[1-9]\\d*");

  static AbRun against(Server server, Sandbox sandbox) throws IOException, InterruptedException {
    List<String> command =
        List.of(
            PROGRAM.path(),
            "-q",
            "-n",
            Integer.toString(REQUESTS),
            "-c",
            Integer.toString(CONCURRENCY),
            server.page().toString());
    try (Child ab = sandbox.start("ab", command)) {
      return parse(ab.awaitOutput(LIMIT), Server.PAGE_BYTES);
    } catch (BenchmarkException failure) {
      sandbox.requireOpen();
      throw new BenchmarkException(
          "The run is void. Against " + server.name() + ", " + failure.getMessage(), failure);
    }
  }

  /** The exit status is 0 however many requests failed, so only the report tells. */
  static AbRun parse(String report, int pageBytes) {
    Matcher failures = FAILURES.matcher(report);
    if (failures.find()) {
      throw new BenchmarkException("ab reports " + failures.group().replaceAll(" +", " "));
    }
    // ab takes the first response's length for the right one, even if that was an empty close.
    if (figure(report, "Complete requests: +(\\d+)") != REQUESTS
        || figure(report, "Document Length: +(\\d+)") != pageBytes) {
      throw new BenchmarkException(
          "ab did not get %d pages of %d bytes".formatted(REQUESTS, pageBytes));
    }
    return new AbRun(
        figure(report, "Requests per second: +([\\d.]+)"),
        figure(report, "(\\d+) \\(longest request\\)"));
  }

  private static double figure(String report, String pattern) {
    Matcher line = Pattern.compile(pattern).matcher(report);
    if (!line.find()) {
      throw new BenchmarkException("ab gave no whole report: " + report.strip());
    }
    return Double.parseDouble(line.group(1));
  }
}
