package io.evenkeel.benchmarks.faults;

import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Part;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** The {@code spring} subcommand. */
@Command(
    name = "spring",
    description =
        "Compares one Spring application with and without lb-spring-cloud, when an origin is slow.")
public final class SpringCommand extends Part {
  private static final Path BUILT = Path.of("lb-examples/spring-cloud/target").toAbsolutePath();
  private static final int MEASURED_SECONDS = 30;
  private static final int REHEARSAL_SECONDS = 20;

  SpringCommand() {}

  @Override
  protected String page() {
    return "spring-cloud.md";
  }

  @Override
  protected void check() {
    if (!Files.isDirectory(BUILT.resolve("lib"))) {
      throw usageError(
          "Run this in the project's root, after: mvn -q package -DskipTests -Pspring");
    }
  }

  @Override
  protected String measure(Sandbox sandbox) throws IOException, InterruptedException {
    List<Path> jars;
    try (Stream<Path> files = Files.list(BUILT.resolve("lib"))) {
      jars = files.toList();
    }
    List<Path> others =
        jars.stream().filter(jar -> !jar.getFileName().toString().startsWith("lb-")).toList();
    Loopback loopback = new Loopback();
    StringBuilder table =
        new StringBuilder(
            Cells.heading(List.of("The application", "p50, ms", "p99, ms", "Failed, %")));
    try (Trial trial = new Trial(Fault.SLOW)) {
      trial.add(gateway("without the dependency", others), sandbox, loopback.freeAddress());
      trial.add(gateway("with it", jars), sandbox, loopback.freeAddress());
      trial.add(
          gateway(
              "with it and `balancer: adaptive`", jars, "--evenkeel.defaults.balancer=adaptive"),
          sandbox,
          loopback.freeAddress());
      trial.rehearse(REHEARSAL_SECONDS);
      trial
          .run(MEASURED_SECONDS)
          .forEach(
              (name, seen) ->
                  table.append(
                      Cells.row(
                          List.of(
                              name,
                              Cells.number(seen.p50(), 0),
                              Cells.number(seen.p99(), 0),
                              Cells.number(100 * seen.failed(), 1)))));
    }
    return "%s\nOne run of %d s after %d s, on %s."
        .formatted(
            table,
            MEASURED_SECONDS,
            REHEARSAL_SECONDS + Trial.WARM_UP_SECONDS,
            Hardware.describe());
  }

  private static Proxy gateway(String name, List<Path> jars, String... settings) {
    String classPath =
        Stream.concat(Stream.of(BUILT.resolve("classes")), jars.stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return new Proxy(
        name,
        (sandbox, address, origins) -> {
          List<String> command =
              new ArrayList<>(
                  List.of(
                      Jdk.tool("java"),
                      "-XX:+UseSerialGC",
                      "-XX:TieredStopAtLevel=1",
                      "-cp",
                      classPath));
          command.add("io.evenkeel.springgateway.Application");
          command.add("--server.port=" + address.substring(address.indexOf(':') + 1));
          command.addAll(List.of(settings));
          for (int i = 0; i < origins.size(); i++) {
            command.add(
                "--spring.cloud.discovery.client.simple.instances.orders[%d].uri=http://%s"
                    .formatted(i, origins.get(i)));
          }
          return command;
        });
  }
}
