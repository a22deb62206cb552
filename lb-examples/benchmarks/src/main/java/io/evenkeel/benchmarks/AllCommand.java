package io.evenkeel.benchmarks;

import io.evenkeel.benchmarks.iomodels.IoModelsOptions;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.proxies.ComparisonOptions;
import io.evenkeel.benchmarks.proxies.MemoryOptions;
import io.evenkeel.benchmarks.proxies.PeerOptions;
import io.evenkeel.benchmarks.report.Part;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code all} subcommand: every sibling that is a {@link Part}, with {@code --write}. */
@Command(
    name = "all",
    description = "Runs every comparison, and rewrites the manual's tables and charts.",
    sortOptions = false)
final class AllCommand implements Callable<Integer> {
  // These only declare options. Each part is handed those that it knows.
  @Mixin ComparisonOptions comparison = new ComparisonOptions();
  @Mixin PeerOptions peers = new PeerOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin IoModelsOptions ioModels = new IoModelsOptions();

  @Option(
      names = "--docs",
      paramLabel = "FOLDER",
      description = "The manual (default: ${DEFAULT-VALUE}).")
  Path docs = Path.of("docs");

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<CommandLine> parts =
        spec.parent().subcommands().values().stream()
            .filter(sibling -> sibling.getCommand() instanceof Part)
            .toList();
    for (CommandLine part : parts) {
      part.parseArgs(argumentsFor(part));
      part.<Part>getCommand().requireReady();
    }
    PrintWriter progress = spec.commandLine().getErr();
    List<String> voided = new ArrayList<>();
    long start = System.nanoTime();
    for (int i = 0; i < parts.size(); i++) {
      String name = parts.get(i).getCommandName();
      progress.printf("== %d/%d: %s, after %s%n", i + 1, parts.size(), name, since(start));
      try {
        parts.get(i).<Part>getCommand().call();
      } catch (BenchmarkException e) {
        progress.println(e.getMessage());
        voided.add(name + ": " + e.getMessage());
      }
    }
    progress.printf("== Finished after %s%n", since(start));
    if (!voided.isEmpty()) {
      throw new BenchmarkException(
          "These sections were left as they were. Run each alone, with --write.\n"
              + String.join("\n", voided));
    }
    return 0;
  }

  private String[] argumentsFor(CommandLine part) {
    List<String> arguments = new ArrayList<>(List.of("--write"));
    for (OptionSpec option : spec.options()) {
      String name = option.longestName();
      if (part.getCommandSpec().findOption(name) != null) {
        option.originalStringValues().forEach(value -> arguments.add(name + "=" + value));
      }
    }
    return arguments.toArray(String[]::new);
  }

  private static String since(long startNanos) {
    Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
    return "%d min %d s".formatted(time.toMinutes(), time.toSecondsPart());
  }
}
