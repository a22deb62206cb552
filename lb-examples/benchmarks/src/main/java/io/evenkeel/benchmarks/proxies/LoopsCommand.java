package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.Cells;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

/** The {@code loops} subcommand. */
@Command(
    name = "loops",
    description =
        "Compares the CPU time per request of one event loop, two on one pool, and two workers.",
    sortOptions = false)
public final class LoopsCommand extends ComparisonPart {
  LoopsCommand() {}

  /** The gateway on both cores. With no workers it serves in its own process. */
  private record Layout(String name, Gateway gateway, int threads, int workers)
      implements Contender {

    @Override
    public String version(Sandbox sandbox) throws IOException, InterruptedException {
      return gateway.version(sandbox);
    }

    @Override
    public int warmUpSeconds() {
      return gateway.warmUpSeconds();
    }

    @Override
    public Child start(Rig rig, Workload workload, String address, List<String> origins)
        throws IOException, InterruptedException {
      return gateway.start(
          rig, workload, address, origins, file -> rig.cores().onBoth(command(file)));
    }

    private List<String> command(Path file) {
      List<String> command = new ArrayList<>(gateway.jar().command(List.of(), file, threads));
      if (workers > 0) {
        command.addAll(List.of("--workers", Integer.toString(workers)));
      }
      return command;
    }
  }

  @Override
  Plan plan() {
    return smallRequestsWith();
  }

  @Override
  String compare(Rig rig, String conditions) throws IOException, InterruptedException {
    StringBuilder table = new StringBuilder(Cells.heading("Layout", "µs", "Ratio to one loop"));
    for (Gateway gateway : options.gateways()) {
      List<Layout> layouts =
          List.of(
              new Layout(gateway.name() + ": one loop", gateway, 1, 0),
              new Layout(gateway.name() + ": two loops on one pool", gateway, 2, 0),
              new Layout(gateway.name() + ": two workers, each with its pool", gateway, 1, 2));
      try (Stage stage = Stage.open(rig, Workload.HTTP)) {
        List<Trial> trials = new ArrayList<>();
        for (Layout layout : layouts) {
          trials.add(stage.start(layout).cost());
        }
        Result result = new Comparison(options.rounds, progress()).run("loops", trials);
        for (Layout layout : layouts) {
          table.append(
              Cells.row(
                  layout.name,
                  Cells.number(result.micros(layout.name).median(), 1),
                  Cells.ratio(result.ratio(layout.name, layouts.get(0).name))));
        }
      }
    }
    return table + "\n" + method(options.rounds, conditions);
  }
}
