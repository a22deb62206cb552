package io.evenkeel.gateway.workers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MergedStatusTest {
  private static final String WELL =
      """
      {"address":"a:1","available":true,"inFlight":1,"weight":3,"requests":10,"errors":0,\
      "usable":true,"state":"available","reason":"fine","latencyMs":1.0}""";
  private static final String EJECTED =
      """
      {"address":"a:1","available":false,"inFlight":2,"weight":3,"requests":5,"errors":5,\
      "usable":false,"state":"ejected","reason":"failed","latencyMs":4.0}""";

  private static String page(String... upstreams) {
    return "{\"pools\":{\"say \\\"é\\\"\":{\"upstreams\":["
        + String.join(",", upstreams)
        + "]}}}\n";
  }

  private static String merge(String... pages) {
    return new String(new MergedStatus(List.of(pages)).json(Map.of()), UTF_8);
  }

  @Test
  void countsAddUpAndTheWorstStateShows() {
    assertThat(merge(page(WELL), page(EJECTED)))
        .isEqualTo(
            page(
                """
                {"address":"a:1","available":false,"inFlight":3,"weight":3,"requests":15,"errors":5,\
                "usable":true,"state":"ejected","reason":"failed (in 1 of 2 workers)","latencyMs":2.5}"""));
  }

  @Test
  void anUpstreamThatOneWorkerKnowsIsShownAsItIs() {
    String other = EJECTED.replace("a:1", "b:1").replace(",\"latencyMs\":4.0", "");
    assertThat(merge(page(WELL), page(), page(other))).isEqualTo(page(WELL, other));
  }
}
