package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code proxies} subcommand. */
@Command(
    name = "proxies",
    description = "Compares the CPU time per request of the gateway and other proxies.",
    sortOptions = false)
public final class ProxiesCommand extends ComparisonPart {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "http, post, large, tcp, connect, tls, tls-h2, grpc, jwt (default: all).")
  List<String> workloads = new ArrayList<>();

  @Option(
      names = "--proxies",
      split = ",",
      paramLabel = "NAME",
      description = "haproxy, nginx, vertx, gateway, and with --spring also spring (default: all).")
  List<String> proxies = new ArrayList<>();

  @Mixin PeerOptions peers = new PeerOptions();

  ProxiesCommand() {}

  @Override
  protected void check() throws IOException {
    if (writes() && !proxies.isEmpty()) {
      throw usageError("--write needs every proxy, so leave out --proxies");
    }
    planOf(workloads);
    super.check();
  }

  /** The page's versions speak for all its rows, also when only some are measured again. */
  @Override
  Plan plan() {
    return planOf(writes() ? List.of() : workloads);
  }

  private Plan planOf(List<String> workloadNames) {
    try {
      List<Contender> known = peers.peers(options.warmUpSeconds);
      known.addAll(options.gateways());
      return Plan.of(workloadNames, proxies, known);
    } catch (IllegalArgumentException e) {
      throw usageError(String.valueOf(e.getMessage()));
    }
  }

  @Override
  String compare(Rig rig, String conditions) throws IOException, InterruptedException {
    String method = method(options.rounds, conditions);
    CostTable table = new CostTable(options.gateways().stream().map(Gateway::name).toList());
    if (writes() && !workloads.isEmpty()) {
      String published = section().read();
      if (table.keepRowsOf(published) && !published.endsWith(method.strip())) {
        throw new BenchmarkException(
            "the page's rows come from other settings, versions or hardware. Name no workload.");
      }
    }
    Comparison comparison = new Comparison(options.rounds, progress());
    for (var entry : planOf(workloads).contendersByWorkload().entrySet()) {
      Workload workload = entry.getKey();
      progress().printf("%s: starting%n", workload.name());
      try (Stage stage = Stage.open(rig, workload)) {
        List<Trial> trials = new ArrayList<>();
        for (Contender contender : entry.getValue()) {
          trials.add(stage.start(contender).cost());
        }
        table.put(workload, comparison.run(workload.name(), trials));
      }
    }
    String chart = writes() ? show(table.chart()) + "\n\n" : "";
    return chart + table.render() + "\n" + method;
  }
}
