package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Descriptors;
import io.evenkeel.benchmarks.machine.Jvm;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.Cells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code memory} subcommand. */
@Command(
    name = "memory",
    description =
        "Measures the gateway's garbage per request, memory per idle connection and resident size.",
    sortOptions = false)
public final class MemoryCommand extends ComparisonPart {
  private static final int IDLE_CONNECTIONS = 8000;
  private static final Duration TRAINING = Duration.ofSeconds(5);
  private static final int KIB = 1024;
  private static final int MIB = 1024 * KIB;

  @Mixin MemoryOptions memory = new MemoryOptions();

  MemoryCommand() {}

  @Override
  Plan plan() {
    return smallRequestsWith();
  }

  @Override
  protected void check() throws IOException {
    super.check();
    Descriptors.requireRoomFor(IDLE_CONNECTIONS + 2 * Workload.CONNECTIONS);
  }

  @Override
  String compare(Rig rig, String conditions) throws IOException, InterruptedException {
    StringBuilder table = new StringBuilder(Cells.heading("Of what", "Measured"));
    for (Gateway gateway : options.gateways()) {
      try (Stage stage = Stage.open(rig, Workload.HTTP)) {
        table.append(rows(stage, gateway, tune(gateway, rig.sandbox())));
      }
    }
    return """
        %s
        The small JVM has the flags `%s` and a class-data archive. Each JVM first had %d s of load.

        %s"""
        .formatted(table, String.join(" ", smallFlags()), options.warmUpSeconds, conditions);
  }

  private List<String> smallFlags() {
    return ComparisonOptions.words(memory.smallJvmFlags);
  }

  /** Makes the archive as the manual's Dockerfile does. */
  private Gateway tune(Gateway gateway, Sandbox sandbox) throws IOException, InterruptedException {
    Gateway small = gateway.withJvmFlags(smallFlags());
    Path archive = sandbox.write(gateway.name() + ".jsa", "");
    try (Child demo = sandbox.start("demo", small.jar().trainingCommand(archive))) {
      Thread.sleep(TRAINING.toMillis());
      demo.signal("TERM");
      String output = demo.awaitOutput(Duration.ofMinutes(1));
      if (Files.size(archive) == 0) {
        throw new BenchmarkException("the demo wrote no class-data archive: " + output);
      }
    }
    return small.withJvmFlags(List.of("-XX:SharedArchiveFile=" + archive));
  }

  private static Trial starts(String name, Stage stage, Gateway gateway) {
    return new Trial(
        name,
        0,
        () -> {
          long start = System.nanoTime();
          try (Child answered = stage.start(gateway).process()) {
            return (System.nanoTime() - start) / 1e3;
          }
        });
  }

  private String rows(Stage stage, Gateway gateway, Gateway tuned)
      throws IOException, InterruptedException {
    Result starts =
        new Comparison(options.longRounds(), progress())
            .run("start", List.of(starts("usual", stage, gateway), starts("small", stage, tuned)));
    RunningProxy usual = stage.start(gateway.withJvmFlags(Jvm.FLAGS).withRoomFor(IDLE_CONNECTIONS));
    RunningProxy small = stage.start(tuned);
    Comparison comparison = new Comparison(options.longRounds(), progress());
    Result costs = comparison.run("memory", List.of(usual.cost(), small.cost().named("small")));
    double resident = (double) small.process().peakResidentBytes() / MIB;
    Jvm jvm = new Jvm(usual.rig().sandbox(), usual.process());
    progress().println("memory: counting allocations");
    double allocated = allocatedPerRequest(usual, jvm, comparison.rounds());
    progress().println("memory: opening idle connections");
    double held = heldPerIdleConnection(usual, jvm);
    String name = gateway.name() + ": ";
    return row(name + "allocated per request", allocated, "bytes")
        + row(name + "held per idle connection", held, "bytes")
        + row(name + "peak resident size in the small JVM", resident, "MiB")
        + Cells.row(
            name + "CPU time in the small JVM, to that in the usual one",
            Cells.ratio(costs.ratio("small", gateway.name())))
        + Cells.row(
            name + "time to the first answer in the small JVM, to that in the usual one",
            Cells.ratio(starts.ratio("small", "usual")));
  }

  private static String row(String title, double figure, String unit) {
    return Cells.row(title, Cells.number(figure, 0) + " " + unit);
  }

  private static double allocatedPerRequest(RunningProxy proxy, Jvm jvm, int rounds)
      throws IOException, InterruptedException {
    long before = jvm.allocatedBytes();
    long requests = 0;
    for (int round = 0; round < rounds; round++) {
      requests += proxy.load();
    }
    return (double) (jvm.allocatedBytes() - before) / requests;
  }

  /** Requests go one at a time, so that the connections to the origins do not grow as well. */
  private static double heldPerIdleConnection(RunningProxy proxy, Jvm jvm)
      throws IOException, InterruptedException {
    try (Clients clients = proxy.newClients()) {
      long before = jvm.liveHeapBytes() + jvm.directBytes();
      while (clients.size() < IDLE_CONNECTIONS) {
        clients.addServed();
      }
      long after = jvm.liveHeapBytes() + jvm.directBytes();
      // A connection that the gateway had closed would have cost nothing.
      clients.askEach();
      return (double) (after - before) / IDLE_CONNECTIONS;
    }
  }
}
