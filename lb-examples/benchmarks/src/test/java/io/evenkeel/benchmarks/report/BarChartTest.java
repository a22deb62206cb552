package io.evenkeel.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BarChartTest {
  @Test
  void barsShareOneScaleAndTextStaysText() {
    BarChart chart = new BarChart("a <b> & c");
    chart.add("first", List.of(new BarChart.Bar("x", 1, "one")));
    chart.add("second", List.of(new BarChart.Bar("x", 4, "four")));
    assertThat(chart.toSvg())
        .containsSubsequence(
            "a &lt;b&gt; &amp; c", "width=\"115\"", "one", "width=\"460\"", "four");
  }
}
