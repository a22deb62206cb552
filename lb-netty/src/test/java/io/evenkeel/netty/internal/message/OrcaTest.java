package io.evenkeel.netty.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.LoadReport;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrcaTest {
  /** cpu_utilization 0.1, rps_fractional 2, and the named metrics foo 0.1 and bar 0.2. */
  private static final String BINARY =
      "CZqZmZmZmbk/MQAAAAAAAABAQg4KA2ZvbxGamZmZmZm5P0IOCgNiYXIRmpmZmZmZyT8";

  private static LoadReport take(String name, String value) {
    HttpHeaders headers = new DefaultHttpHeaders().set(name, value).set("other", "1");
    LoadReport report = Orca.take(headers);
    assertThat(headers.names()).containsExactly("other");
    return report;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TEXT cpu_utilization=0.1, rps_fractional=2, named_metrics.foo=0.1,named_metrics.bar=2e-1",
        "TEXT cpu_utilization:0.1,rps_fractional: 2,named_metrics.foo:0.1,named_metrics.bar:0.2,",
        "JSON {\"cpu_utilization\": 0.1, \"named_metrics\": {\"foo\": 0.1, \"bar\": 0.2}, \"rps_fractional\": 2}",
        "JSON { \"utilization\":{}, \"cpuUtilization\":\"0.1\",\"eps\":null,\"rpsFractional\":2,\"namedMetrics\":{\"foo\":0.1,\"bar\":0.2} }",
        "BIN " + BINARY,
        "BIN " + BINARY + "="
      })
  void everyFormGivesTheSameReport(String value) {
    LoadReport report = take("Endpoint-Load-Metrics", value);
    assertThat(report.metrics())
        .isEqualTo(
            Map.of(
                "cpu_utilization", 0.1,
                "rps_fractional", 2.0,
                "named_metrics.foo", 0.1,
                "named_metrics.bar", 0.2));
    assertThat(report.utilization()).hasValue(0.1);
  }

  @Test
  void grpcsTrailerHasNoPrefix() {
    assertThat(take("endpoint-load-metrics-bin", BINARY).utilization()).hasValue(0.1);
  }

  @ParameterizedTest
  @CsvSource({"0.7, 0.7", "0, 0.3", "NaN, 0.3", "-1, 0.3", "1e9, 0.3"})
  void theApplicationsUtilizationComesBeforeTheCpus(String application, double expected) {
    String value = "TEXT cpu_utilization=0.3, application_utilization=" + application;
    assertThat(take("endpoint-load-metrics", value).utilization()).hasValue(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "0.5",
        "XML <a/>",
        "TEXT eps",
        "TEXT eps=",
        "TEXT eps=high",
        "JSON ",
        "JSON {",
        "JSON [1]",
        "JSON {\"eps\": [1]}",
        "JSON {\"named_metrics\": {\"a\": 1}",
        "BIN !!",
        "BIN CZqZ"
      })
  void aMalformedReportIsRemovedAndIgnored(String value) {
    assertThat(take("endpoint-load-metrics", value)).isNull();
  }

  @Test
  void aLongReportIsIgnored() {
    assertThat(take("endpoint-load-metrics", "TEXT " + "eps=1,".repeat(1000))).isNull();
  }

  @Test
  void noDamageToAReportThrows() {
    SplittableRandom random = new SplittableRandom(1);
    List<String> seeds =
        List.of("BIN " + BINARY, "TEXT a=1, b.c=2", "JSON {\"a\": 1, \"b\": {\"c\": \"2\"}}");
    for (int run = 0; run < 20_000; run++) {
      char[] value = seeds.get(run % 3).toCharArray();
      value[random.nextInt(4, value.length)] = (char) random.nextInt('!', 127);
      take("endpoint-load-metrics", new String(value, 0, random.nextInt(value.length) + 1));
    }
  }
}
