package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.machine.Descriptors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

/** The {@code connections} subcommand. */
@Command(
    name = "connections",
    description = "Compares the CPU time per request on 8,000 and on 1,000 busy connections.",
    sortOptions = false)
public final class ConnectionsCommand extends ComparisonPart {
  private static final Growth GROWTH = new Growth("connections", 1000, 8000);

  ConnectionsCommand() {}

  @Override
  Plan plan() {
    return smallRequestsWith(new Haproxy());
  }

  @Override
  protected void check() throws IOException {
    super.check();
    Descriptors.requireRoomFor(2 * GROWTH.many());
  }

  @Override
  String compare(Rig rig, String conditions) throws IOException, InterruptedException {
    Comparison comparison = new Comparison(options.longRounds(), progress());
    try (Stage stage = Stage.open(rig, Workload.HTTP)) {
      List<Trial> trials = new ArrayList<>();
      for (Contender contender : plan().contenders()) {
        // A process for each size, or the small one would pay for closing what the large one left.
        for (int size : GROWTH.sizes()) {
          RunningProxy proxy =
              stage.start(
                  contender instanceof Gateway gateway ? gateway.withRoomFor(size) : contender);
          String name = GROWTH.trialName(contender.name(), size);
          comparison.warmUp("connections", proxy.cost().named(name));
          int warmUpRounds = Math.min(2, contender.warmUpSeconds());
          trials.add(new Trial(name, warmUpRounds, () -> microsEach(proxy, size)));
        }
      }
      List<String> gateways = options.gateways().stream().map(Gateway::name).toList();
      return table(comparison.run("connections", trials), gateways)
          + "\n"
          + method(comparison.rounds(), conditions);
    }
  }

  private static double microsEach(RunningProxy proxy, int connections)
      throws IOException, InterruptedException {
    try (Clients clients = proxy.newClients()) {
      clients.growTo(connections);
      // Not counted, since here the proxy accepts its clients and dials the origins.
      clients.saturate(connections, RunningProxy.ROUND);
      return proxy.process().microsEach(() -> clients.saturate(connections, RunningProxy.ROUND));
    }
  }

  static String table(Result result, List<String> gateways) {

    StringBuilder table = new StringBuilder(GROWTH.heading());
    table.append(GROWTH.row(result, Haproxy.NAME));
    gateways.forEach(gateway -> table.append(GROWTH.row(result, gateway)));
    return table.toString();
  }
}
