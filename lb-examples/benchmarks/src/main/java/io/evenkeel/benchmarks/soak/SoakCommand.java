package io.evenkeel.benchmarks.soak;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code soak} subcommand. It exits with 1 if the gateway did anything wrong. */
@Command(
    name = "soak",
    description =
        "Checks mixed traffic through the gateway under kills, pauses, resets and reloads.",
    sortOptions = false)
public final class SoakCommand implements Callable<Integer> {
  private static final Pattern DURATION = Pattern.compile("[1-9][0-9]{0,4}[smh]");

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Of the traffic, as in 30s, 10m or 2h (default: ${DEFAULT-VALUE}).")
  String duration = "10m";

  @Mixin GatewayJar jar = new GatewayJar();

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  SoakCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!DURATION.matcher(duration).matches()) {
      throw new ParameterException(spec.commandLine(), "--duration must be like 30s, 10m or 2h");
    }
    PrintWriter out = spec.commandLine().getOut();
    try (Sandbox sandbox = Sandbox.open()) {
      out.printf(
          "Gateway %s for %s on %s.%n%n", jar.describe(sandbox), duration, Hardware.describe());
      try {
        List<String> problems = new Soak(sandbox, jar).run(Duration.parse("PT" + duration), out);
        problems.forEach(problem -> out.println("Problem: " + problem));
        out.println(problems.isEmpty() ? "Passed." : "Failed.");
        return problems.isEmpty() ? 0 : 1;
      } catch (BenchmarkException | IOException e) {
        sandbox.requireOpen();
        throw e;
      }
    }
  }
}
