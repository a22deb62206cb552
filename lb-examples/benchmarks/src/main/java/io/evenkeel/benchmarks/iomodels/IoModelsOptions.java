package io.evenkeel.benchmarks.iomodels;

import io.evenkeel.benchmarks.machine.Jdk;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that say how to run the echo servers. */
public final class IoModelsOptions {
  @Option(
      names = "--echo-rounds",
      paramLabel = "N",
      description = "Rounds for each echo server and size (default: ${DEFAULT-VALUE}).")
  int rounds = 3;

  @Option(
      names = "--echo-warm-up",
      paramLabel = "SECONDS",
      description = "Load given to each echo server first (default: ${DEFAULT-VALUE}).")
  int warmUpSeconds = 5;

  @Option(
      names = "--echo-java",
      paramLabel = "FILE",
      description = "The java of the echo servers; virtual threads need 21 (default: this one).")
  Path java = Path.of(Jdk.tool("java"));
}
