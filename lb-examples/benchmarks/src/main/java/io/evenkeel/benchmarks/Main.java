package io.evenkeel.benchmarks;

import io.evenkeel.benchmarks.faults.FaultsCommand;
import io.evenkeel.benchmarks.faults.SpringCommand;
import io.evenkeel.benchmarks.iomodels.IoModelsCommand;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.origin.OriginCommand;
import io.evenkeel.benchmarks.overload.OverloadCommand;
import io.evenkeel.benchmarks.pool.PoolCommand;
import io.evenkeel.benchmarks.proxies.ConnectionsCommand;
import io.evenkeel.benchmarks.proxies.LatencyCommand;
import io.evenkeel.benchmarks.proxies.LoopsCommand;
import io.evenkeel.benchmarks.proxies.MemoryCommand;
import io.evenkeel.benchmarks.proxies.ProxiesCommand;
import io.evenkeel.benchmarks.proxies.RoutesCommand;
import io.evenkeel.benchmarks.soak.SoakCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Runs one benchmark, named by its subcommand. */
@Command(
    name = "lb-benchmarks",
    description = "Measures Evenkeel.",
    subcommands = {
      AllCommand.class,
      ProxiesCommand.class,
      LatencyCommand.class,
      MemoryCommand.class,
      ConnectionsCommand.class,
      RoutesCommand.class,
      LoopsCommand.class,
      FaultsCommand.class,
      SpringCommand.class,
      IoModelsCommand.class,
      PoolCommand.class,
      SoakCommand.class,
      OriginCommand.class,
      OverloadCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, command))
            .execute(args));
  }

  private static int explain(Exception failure, CommandLine command) throws Exception {
    if (failure instanceof InterruptedException) {
      command.getErr().println("Interrupted.");
    } else if (failure instanceof BenchmarkException) {
      command.getErr().println(failure.getMessage());
    } else {
      throw failure;
    }
    return 1;
  }
}
