package io.evenkeel.benchmarks.origin;

import static io.evenkeel.benchmarks.origin.Server.BUSYBOX;
import static io.evenkeel.benchmarks.origin.Server.BUSYBOX_PROGRAM;
import static io.evenkeel.benchmarks.origin.Server.NGINX_PROGRAM;
import static io.evenkeel.benchmarks.origin.Server.ORIGIN;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code origin} subcommand. It exits with 1 if a request fails or the target is missed. */
@Command(
    name = "origin",
    description = "Measures the staged web server's rate beside busybox httpd's and nginx's.",
    showDefaultValues = true,
    sortOptions = false)
public final class OriginCommand implements Callable<Integer> {
  private static final int MOST_ROUNDS = 200;

  @Option(names = "--jar", paramLabel = "FILE", description = "The origin.")
  Path jar = Path.of("lb-examples/origin/target/lb-origin.jar");

  @Option(names = "--rounds", paramLabel = "N", description = "Rounds that count.")
  int rounds = 21;

  @Option(names = "--warm-up", paramLabel = "N", description = "Rounds before those.")
  int warmUp = 30;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  OriginCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (Math.min(rounds, warmUp) < 1 || Math.max(rounds, warmUp) > MOST_ROUNDS) {
      throw new ParameterException(
          spec.commandLine(), "--rounds and --warm-up must be from 1 to " + MOST_ROUNDS);
    }
    if (!Files.isRegularFile(jar)) {
      throw new BenchmarkException(
          "No origin at " + jar + ". Build it with `mvn package`, or name it with --jar.");
    }
    Program.requireAll(List.of(AbRun.PROGRAM, BUSYBOX_PROGRAM, NGINX_PROGRAM));
    PrintWriter out = spec.commandLine().getOut();
    try (Sandbox sandbox = Sandbox.open()) {
      out.printf(
          "Java %s, BusyBox %s and nginx %s on %s.%n",
          System.getProperty("java.version"),
          sandbox.versionFrom(BUSYBOX_PROGRAM.path()),
          sandbox.versionFrom(NGINX_PROGRAM.path(), "-v"),
          Hardware.describe());
      out.printf(
          "`ab -n %d -c %d` for a page of %d bytes; medians of %d rounds, after %d to warm up.%n%n",
          AbRun.REQUESTS, AbRun.CONCURRENCY, Server.PAGE_BYTES, rounds, warmUp);
      List<Server> servers = Server.startAll(sandbox, jar.toAbsolutePath());
      Rounds cold = Rounds.run(1, servers, sandbox);
      Rounds.run(warmUp - 1, servers, sandbox);
      Rounds warm = Rounds.run(rounds, servers, sandbox);
      out.println(warm.table());
      out.printf(
          Locale.ROOT,
          "No request failed. The origin has %.2f times busybox's rate (%.2f in the first round, on a cold JVM); the target is %.2f.%n",
          warm.ratio(ORIGIN, BUSYBOX).median(),
          cold.ratio(ORIGIN, BUSYBOX).median(),
          Rounds.TARGET);
      out.println(warm.meetsTarget() ? "Passed." : "Failed.");
      return warm.meetsTarget() ? 0 : 1;
    }
  }
}
