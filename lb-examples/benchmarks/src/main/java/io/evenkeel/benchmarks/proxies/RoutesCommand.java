package io.evenkeel.benchmarks.proxies;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;

/** The {@code routes} subcommand. */
@Command(
    name = "routes",
    description = "Compares the gateway's CPU time per request with 10,000 and with 10 routes.",
    sortOptions = false)
public final class RoutesCommand extends ComparisonPart {
  private static final Growth GROWTH = new Growth("routes", 10, 10_000);

  RoutesCommand() {}

  @Override
  Plan plan() {
    return smallRequestsWith();
  }

  @Override
  String compare(Rig rig, String conditions) throws IOException, InterruptedException {
    try (Stage stage = Stage.open(rig, Workload.HTTP)) {
      List<Trial> trials = new ArrayList<>();
      for (Gateway gateway : options.gateways()) {
        for (int size : GROWTH.sizes()) {
          RunningProxy proxy = stage.start(gateway.withRouting(routes(size)));
          trials.add(proxy.cost().named(GROWTH.trialName(gateway.name(), size)));
        }
      }
      Result result = new Comparison(options.rounds, progress()).run("routes", trials);
      StringBuilder table = new StringBuilder(GROWTH.heading());
      for (Gateway gateway : options.gateways()) {
        table.append(GROWTH.row(result, gateway.name()));
      }
      return table + "\n" + method(options.rounds, conditions);
    }
  }

  /** Only the last one matches, and nothing catches a request that misses it. */
  private static String routes(int count) {
    List<String> matches =
        List.of(
            "path-prefix: /service-%s",
            "path: \"/{tenant}/orders-%s/{id}\"",
            "host: service-%s.test",
            "host: \"*.zone-%s.test\"");
    StringJoiner routes = new StringJoiner(", ", "routes: [", "]");
    for (int i = 1; i <= count; i++) {
      String match =
          i == count
              ? "path-prefix: " + Origins.PATH
              : matches.get(i % matches.size()).formatted(i);
      routes.add("{name: route-%s, match: {%s}, pool: origins}".formatted(i, match));
    }
    return routes.toString();
  }
}
