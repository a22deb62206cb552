package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Quartiles;
import java.util.List;

/** Two sizes of something, such as 10 and 1,000 routes, at which each proxy has a trial. */
record Growth(String things, int few, int many) {
  List<Integer> sizes() {
    return List.of(few, many);
  }

  String trialName(String proxy, int size) {
    return proxy + "@" + size;
  }

  Quartiles ratio(Result result, String proxy) {
    return result.ratio(trialName(proxy, many), trialName(proxy, few));
  }

  String heading() {
    return Cells.heading("Proxy", title(few), title(many), "Ratio");
  }

  String row(Result result, String proxy) {
    return Cells.row(
        proxy,
        Cells.number(result.micros(trialName(proxy, few)).median(), 1),
        Cells.number(result.micros(trialName(proxy, many)).median(), 1),
        Cells.ratio(ratio(result, proxy)));
  }

  private String title(int size) {
    return Cells.number(size, 0) + " " + things + ", µs";
  }
}
