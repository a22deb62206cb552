package io.evenkeel.benchmarks.pool;

import io.evenkeel.benchmarks.machine.Hardware;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * The {@code pool} subcommand. JMH's log goes to standard error, and the tables to standard output.
 */
@Command(
    name = "pool",
    description = "Times the pool's leases and updates with JMH.",
    sortOptions = false)
public final class PoolCommand implements Callable<Integer> {
  private static final int MAX_MILLIS = 10_000;

  @Option(
      names = "--strategies",
      split = ",",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES} (default: least-connections).")
  List<Strategy> strategies = new ArrayList<>(List.of(Strategy.LEAST_CONNECTIONS));

  @Option(
      names = "--iteration",
      paramLabel = "MILLIS",
      description = "The length of each JMH iteration (default: ${DEFAULT-VALUE}).")
  int iterationMillis = 500;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  PoolCommand() {}

  @Override
  public Integer call() throws IOException {
    if (iterationMillis < 1 || iterationMillis > MAX_MILLIS) {
      throw new ParameterException(
          spec.commandLine(), "--iteration must be from 1 to " + MAX_MILLIS);
    }
    Harness harness =
        new Harness(strategies.stream().distinct().toList(), iterationMillis, System.err);
    List<Timing> leases = new ArrayList<>();
    List<Timing> floors = new ArrayList<>();
    for (int threads = 1; threads <= 2; threads++) {
      leases.addAll(harness.run(LeaseBenchmark.class, threads));
      floors.addAll(harness.run(FloorBenchmark.class, threads));
    }
    List<Timing> updates = harness.run(UpdateBenchmark.class, 1);
    spec.commandLine()
        .getOut()
        .printf(
            """

        %s
        %s
        Means of %d iterations of %d ms, after %d to warm up. Times and bytes are per operation, as one thread sees them.
        Members that are down are drained; of 3, two are. An update replaces a tenth of the members.

        - Java: %s
        - Hardware: %s
        """,
            PoolTables.leases(leases, floors),
            PoolTables.updates(updates),
            Harness.ITERATIONS,
            iterationMillis,
            Harness.WARM_UPS,
            System.getProperty("java.version"),
            Hardware.describe());
    return 0;
  }
}
