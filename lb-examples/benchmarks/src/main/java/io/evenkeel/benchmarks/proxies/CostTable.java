package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.report.BarChart;
import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Quartiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** CPU time per request: a row for each workload and gateway. */
final class CostTable {
  private static final String ABSENT = "-";

  /** The peers that the ratio is taken to. The Java peers are only shown. */
  private static final List<String> RIVALS =
      List.of(Haproxy.NAME, NginxProxy.NAME, NginxProxy.NEWER);

  /** The rivals come first. */
  private static final List<String> COLUMNS =
      List.of("HAProxy", "nginx", "newer nginx", "Vert.x", "Spring", "Evenkeel");

  private final List<String> gateways;
  private final Map<Workload, String> rows = new HashMap<>();

  CostTable(List<String> gateways) {
    this.gateways = gateways;
  }

  /** Takes over the rows of a table that was rendered before, and says whether there were any. */
  boolean keepRowsOf(String rendered) {
    for (Workload workload : Workload.ALL) {
      rendered
          .lines()
          .filter(line -> line.startsWith("| " + key(workload)))
          .forEach(line -> rows.merge(workload, line + "\n", String::concat));
    }
    return !rows.isEmpty();
  }

  void put(Workload workload, Result result) {
    rows.put(
        workload,
        gateways.stream().map(name -> row(workload, result, name)).collect(Collectors.joining()));
  }

  String render() {
    List<String> titles = new ArrayList<>(List.of("Work"));
    COLUMNS.forEach(proxy -> titles.add(proxy + ", µs"));
    titles.add("Ratio to the best of HAProxy and nginx");
    if (gateways.size() > 1) {
      titles.add("Ratio to the first gateway");
    }
    return Cells.heading(titles)
        + Workload.ALL.stream()
            .map(workload -> rows.getOrDefault(workload, ""))
            .collect(Collectors.joining());
  }

  /** Drawn from the rendered rows, so that it also has those that were kept. Each needs a rival. */
  BarChart chart() {
    BarChart chart = new BarChart("CPU time per request, scaled to the best of HAProxy and nginx");
    for (Workload workload : Workload.ALL) {
      List<String> lines = rows.getOrDefault(workload, "").lines().toList();
      if (!lines.isEmpty()) {
        chart.add(workload.title(), bars(lines.get(0)));
      }
    }
    return chart;
  }

  private static List<BarChart.Bar> bars(String row) {
    String[] cells = row.split(" \\| ", -1);
    Map<String, Double> micros = new LinkedHashMap<>();
    for (int i = 0; i < COLUMNS.size(); i++) {
      if (!cells[i + 1].equals(ABSENT)) {
        micros.put(COLUMNS.get(i), Double.valueOf(cells[i + 1].replace(",", "")));
      }
    }
    double best =
        COLUMNS.stream()
            .limit(RIVALS.size())
            .filter(micros::containsKey)
            .mapToDouble(micros::get)
            .min()
            .orElseThrow();
    List<BarChart.Bar> bars = new ArrayList<>();
    micros.forEach(
        (name, own) -> bars.add(new BarChart.Bar(name, own / best, Cells.number(own, 1) + " µs")));
    return bars;
  }

  private String row(Workload workload, Result result, String gateway) {
    boolean first = gateway.equals(Gateway.NAME);
    List<String> cells = new ArrayList<>();
    cells.add(key(workload) + (first ? workload.title() : gateway));
    for (String proxy :
        List.of(
            Haproxy.NAME,
            NginxProxy.NAME,
            NginxProxy.NEWER,
            VertxProxy.NAME,
            SpringGateway.NAME,
            gateway)) {
      cells.add(result.has(proxy) ? Cells.number(result.micros(proxy).median(), 1) : ABSENT);
    }
    Optional<Quartiles> ratio =
        result
            .bestOf(RIVALS)
            .filter(unused -> result.has(gateway))
            .map(rival -> result.ratio(gateway, rival));
    cells.add(ratio.map(Cells::ratio).orElse(ABSENT));

    if (gateways.size() > 1) {
      boolean comparable = !first && result.has(gateway);
      cells.add(comparable ? Cells.ratio(result.ratio(gateway, Gateway.NAME)) : ABSENT);
    }
    return Cells.row(cells);
  }

  private static String key(Workload workload) {
    return "`" + workload.name() + "`: ";
  }
}
