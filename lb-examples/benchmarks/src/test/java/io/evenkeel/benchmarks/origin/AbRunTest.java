package io.evenkeel.benchmarks.origin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbRunTest {
  private static final String REPORT =
      """
      Document Length:        1024 bytes

      Concurrency Level:      100
      Time taken for tests:   0.125 seconds
      Complete requests:      1000
      Failed requests:        0
      Total transferred:      1205000 bytes
      Requests per second:    8000.50 [#/sec] (mean)

        99%     19
       100%     21 (longest request)
      """;

  @Test
  void itReadsTheRateAndTheLongestRequest() {
    assertThat(AbRun.parse(REPORT, 1024)).isEqualTo(new AbRun(8000.5, 21));
  }

  @ParameterizedTest
  @CsvSource({
    "Failed requests: +0, Failed requests:        10, Failed requests: 10",
    "Total transferred, Non-2xx responses:      1 Total transferred, Non-2xx responses: 1",
    "Total transferred, Write errors:           2 Total transferred, Write errors: 2",
    "1024 bytes, 0 bytes, did not get 1000 pages of 1024 bytes",
    "requests: +1000, requests:      999, did not get 1000 pages",
    "(?s).+, apr_socket_recv: Connection reset by peer (104), reset by peer"
  })
  void anyFailureVoidsTheRun(String pattern, String instead, String cause) {
    assertThatThrownBy(() -> AbRun.parse(REPORT.replaceFirst(pattern, instead), 1024))
        .isInstanceOf(BenchmarkException.class)
        .hasMessageContaining(cause);
  }
}
