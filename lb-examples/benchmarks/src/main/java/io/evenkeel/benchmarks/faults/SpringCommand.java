package io.evenkeel.benchmarks.faults;

import io.evenkeel.benchmarks.gateway.SpringApplication;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Part;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** The {@code spring} subcommand. */
@Command(
    name = "spring",
    description =
        "Compares one Spring application with and without lb-spring-cloud, when an origin is slow.")
public final class SpringCommand extends Part {

  private static final int MEASURED_SECONDS = 30;
  private static final int REHEARSAL_SECONDS = 20;

  SpringCommand() {}

  @Override
  protected String page() {
    return "spring-cloud.md";
  }

  @Override
  protected void check() {
    SpringApplication.find();
  }

  @Override
  protected String measure(Sandbox sandbox) throws IOException, InterruptedException {
    SpringApplication with = SpringApplication.find();
    Loopback loopback = new Loopback();
    StringBuilder table =
        new StringBuilder(
            Cells.heading(List.of("The application", "p50, ms", "p99, ms", "Failed, %")));
    try (Trial trial = new Trial(Fault.SLOW)) {
      trial.add(
          gateway("without the dependency", with.withoutEvenkeel()),
          sandbox,
          loopback.freeAddress());
      trial.add(gateway("with it", with), sandbox, loopback.freeAddress());
      trial.add(
          gateway(
              "with it and `balancer: adaptive`", with, "--evenkeel.defaults.balancer=adaptive"),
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

  private static Proxy gateway(String name, SpringApplication application, String... settings) {
    List<String> flags = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    return new Proxy(
        name,
        (sandbox, address, origins) -> application.command(flags, address, origins, settings));
  }
}
