package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.tls.Tls;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what h2load prints, since its exit status is 0 however many requests failed. */
final class H2loadReport {
  /** Requests started but not done were in flight when the time ran out, and have not failed. */
  private static final Pattern REQUESTS =
      Pattern.compile("requests: .* (\\d+) succeeded, (\\d+ failed, \\d+ errored, \\d+ timeout)");

  private static final Pattern STATUSES = Pattern.compile("status codes: \\d+ 2xx, (.*)");

  /** In a timed run, a connection that fails may leave no trace in the counts. */
  private static final Pattern LOST_CLIENT =
      Pattern.compile("Process Request Failure.*|client could not connect.*");

  /** Left to itself, h2load falls back to HTTP/1.1 or TLS 1.2. */
  private static final List<String> NEGOTIATED =
      List.of("Application protocol: h2", "Cipher: " + Tls.CIPHER);

  private static final Pattern DATA = Pattern.compile("\\((\\d+)\\) data");

  private H2loadReport() {}

  static long answeredRequests(String output) {
    long answered = succeeded(output);
    for (String line : NEGOTIATED) {
      if (output.lines().noneMatch(line::equals)) {
        throw new BenchmarkException("h2load did not report '" + line + "'");
      }
    }
    return answered;
  }

  /** A failed gRPC call has the status 200 too, but no message. */
  static long answeredCalls(String output, int messageBytes) {
    long answered = succeeded(output);
    Matcher data = DATA.matcher(output);
    if (!data.find() || Long.parseLong(data.group(1)) < answered * messageBytes) {
      throw new BenchmarkException("calls were answered without their message");
    }
    return answered;
  }

  private static long succeeded(String output) {
    Matcher requests = REQUESTS.matcher(output);
    Matcher statuses = STATUSES.matcher(output);
    if (!requests.find() || !statuses.find()) {
      throw new BenchmarkException("h2load gave no report: " + output.strip());
    }
    if (!requests.group(2).equals("0 failed, 0 errored, 0 timeout")
        || !statuses.group(1).equals("0 3xx, 0 4xx, 0 5xx")) {
      throw new BenchmarkException(
          "requests failed (" + requests.group(2) + "; " + statuses.group(1) + ")");
    }
    Matcher lost = LOST_CLIENT.matcher(output);
    if (lost.find()) {
      throw new BenchmarkException("a connection failed (" + lost.group() + ")");
    }
    long answered = Long.parseLong(requests.group(1));
    if (answered == 0) {
      throw new BenchmarkException("no request was answered");
    }
    return answered;
  }
}
