package io.evenkeel.gateway.simulate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Compares the strategies in virtual time. */
@Command(
    name = "simulate",
    description = "Compare the strategies in simulated scenarios.",
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class SimulateCommand implements Callable<Integer> {
  /** Less than {@code -Xmx6g}, since some collectors do not count a survivor space. */
  private static final long LARGE_HEAP_BYTES = 5L << 30;

  private static final String MORE_HEAP =
      "--large builds 1,000 pools of 10,000 members, which needs a larger heap."
          + " Run: java -Xmx6g -jar lb-gateway.jar simulate --large";

  @Option(names = "--csv", paramLabel = "FILE", description = "Also write the table as CSV.")
  private @Nullable Path csv;

  @Option(names = "--svg", paramLabel = "FILE", description = "Also write a chart.")
  private @Nullable Path svg;

  @Option(names = "--seed", paramLabel = "N", description = "Draw other traffic (default: 1).")
  private long seed = 1;

  @Option(
      names = "--large",
      description =
          "Instead, run 1,000 balancers before 10,000 upstreams, with and without subsets. Needs java -Xmx6g.")
  private boolean large;

  @Option(
      names = "--stress",
      description =
          "Instead, try the adaptive strategy, hedging and the adaptive limit where they could help or harm.")
  private boolean stress;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    // Before the run, which may take minutes.
    for (Path file : Stream.of(csv, svg).filter(Objects::nonNull).toList()) {
      Path directory = file.toAbsolutePath().getParent();
      if (directory == null || !Files.isDirectory(directory) || Files.isDirectory(file)) {
        return fail(
            ExitCode.USAGE, "Cannot write " + file + ": name a file in a directory that exists.");
      }
    }
    if (large && stress) {
      return fail(ExitCode.USAGE, "Give --large or --stress, not both.");
    }
    if (!large) {
      return report(stress ? Plans.features(seed) : Plans.standard(seed));
    }
    if (Runtime.getRuntime().maxMemory() < LARGE_HEAP_BYTES) {
      return fail(ExitCode.SOFTWARE, MORE_HEAP);
    }
    spec.commandLine().getErr().println("Simulating; this takes a few minutes.");
    try {
      return report(Plans.large(seed, Plans.LARGE_BALANCERS, Plans.LARGE_UPSTREAMS));
    } catch (OutOfMemoryError tooSmall) {
      // Objects are larger on some JVMs. The run's are garbage by now, so there is room to say so.
      return fail(ExitCode.SOFTWARE, "The heap ran out. Give java a larger -Xmx, such as -Xmx10g.");
    }
  }

  private int report(List<Row> rows) {
    spec.commandLine().getOut().append(Tables.text(rows)).flush();
    try {
      if (csv != null) {
        Files.writeString(csv, Tables.csv(rows));
      }
      if (svg != null) {
        Files.writeString(svg, Chart.svg(rows));
      }
      return ExitCode.OK;
    } catch (IOException failure) {
      return fail(ExitCode.SOFTWARE, "Cannot write the file: " + failure);
    }
  }

  private int fail(int exitCode, String message) {
    spec.commandLine().getErr().println(message);
    return exitCode;
  }
}
