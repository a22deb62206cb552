package io.evenkeel.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class H2loadReportTest {
  private static final String REPORT =
      """
      TLS Protocol: TLSv1.3
      Cipher: TLS_AES_128_GCM_SHA256
      Application protocol: h2

      finished in 1.00s, 900.00 req/s, 1.02MB/s
      requests: 900 total, 964 started, 900 done, 900 succeeded, 0 failed, 0 errored, 0 timeout
      status codes: 903 2xx, 0 3xx, 0 4xx, 0 5xx
      """;

  private static void assertRefused(String output, String cause) {
    assertThatThrownBy(() -> H2loadReport.answeredRequests(output)).hasMessageContaining(cause);
  }

  @Test
  void countsOnlyFinishedRequests() {
    assertThat(H2loadReport.answeredRequests(REPORT)).isEqualTo(900);
  }

  @Test
  void refusesAnyFailure() {
    assertRefused(REPORT.replace("0 failed", "10 failed"), "10 failed");
    assertRefused(REPORT.replace("0 errored", "1 errored"), "1 errored");
    assertRefused(REPORT.replace("0 timeout", "1 timeout"), "1 timeout");
  }

  @Test
  void refusesAnyStatusButSuccess() {
    assertRefused(REPORT.replace("0 3xx", "1 3xx"), "1 3xx");
    assertRefused(REPORT.replace("0 5xx", "1 5xx"), "1 5xx");
  }

  @Test
  void refusesGrpcCallsThatBroughtNoMessage() {
    String traffic =
        "traffic: 1KB (1) total, 1KB (1) headers (space savings 9%), 9KB (9000) data\n";
    assertThat(H2loadReport.answeredCalls(REPORT + traffic, 10)).isEqualTo(900);
    assertThatThrownBy(
            () -> H2loadReport.answeredCalls(REPORT + traffic.replace("9000", "8990"), 10))
        .hasMessageContaining("without their message");
  }

  @Test
  void refusesALostConnection() {
    assertRefused("Process Request Failure:0\n" + REPORT, "a connection failed");
  }

  @Test
  void refusesAnotherProtocolOrCipher() {
    assertRefused(REPORT.replace(": h2", ": http/1.1"), "Application protocol: h2");
    assertRefused(REPORT.replace("128_GCM_SHA256", "256_GCM_SHA384"), "Cipher");
  }

  @Test
  void refusesARoundWithoutAnswers() {
    assertRefused(REPORT.replace("900", "0"), "no request was answered");
  }

  @Test
  void quotesOutputThatIsNoReport() {
    assertRefused("invalid URI\n", "h2load gave no report: invalid URI");
  }
}
