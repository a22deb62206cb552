package io.evenkeel.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class WrkReportTest {
  private static String report(long requests, String failures) {
    return """
        Running 1s test @ http://127.0.0.1:8080/body
          1 threads and 64 connections
          Thread Stats   Avg      Stdev     Max   +/- Stdev
            Latency     1.41ms  310.12us   5.02ms   88.10%%
            Req/Sec    45.31k     1.20k   47.02k    70.00%%
          %d requests in 1.00s, 54.31MB read
        %sRequests/sec:  44980.11
        Transfer/sec:     54.20MB
        """
        .formatted(requests, failures);
  }

  @Test
  void readsTheCountAndNotTheRate() {
    assertThat(WrkReport.answeredRequests(report(45_072, ""))).isEqualTo(45_072);
  }

  @Test
  void refusesOneSocketError() {
    String output = report(45_072, "  Socket errors: connect 0, read 1, write 0, timeout 0\n");
    assertThatThrownBy(() -> WrkReport.answeredRequests(output))
        .hasMessage("requests failed (Socket errors: connect 0, read 1, write 0, timeout 0)");
  }

  @Test
  void refusesOneErrorStatus() {
    String output = report(45_072, "  Non-2xx or 3xx responses: 1\n");
    assertThatThrownBy(() -> WrkReport.answeredRequests(output))
        .hasMessage("requests failed (Non-2xx or 3xx responses: 1)");
  }

  @Test
  void refusesARoundWithoutAnswers() {
    assertThatThrownBy(() -> WrkReport.answeredRequests(report(0, "")))
        .hasMessage("no request was answered");
  }

  @Test
  void quotesOutputThatIsNoReport() {
    assertThatThrownBy(() -> WrkReport.answeredRequests("unable to connect\n"))
        .hasMessage("wrk gave no report: unable to connect");
  }
}
