package io.evenkeel.benchmarks.iomodels;

import io.evenkeel.benchmarks.echo.EchoServer;
import io.evenkeel.benchmarks.echo.Model;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Cores;
import io.evenkeel.benchmarks.machine.Descriptors;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.PinnedThread;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.BarChart;
import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Part;
import io.netty.util.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code io-models} subcommand. */
@Command(
    name = "io-models",
    description = "Compares echo servers in each I/O model, with up to 8,000 connections.",
    sortOptions = false)
public final class IoModelsCommand extends Part {
  private static final int MAX_ROUNDS = 1000;

  /** A small young generation, so that resident size shows the connections and not the garbage. */
  private static final List<String> JVM_FLAGS = List.of("-XX:+UseSerialGC", "-Xmn16m");

  @Mixin IoModelsOptions options = new IoModelsOptions();

  IoModelsCommand() {}

  @Override
  protected String page() {
    return "io-models.md";
  }

  @Override
  protected void check() {
    requireBetween("--echo-rounds", options.rounds, 1, MAX_ROUNDS);
    requireBetween("--echo-warm-up", options.warmUpSeconds, 0, MAX_ROUNDS);
    if (!Files.isRegularFile(options.java) || !Files.isExecutable(options.java)) {
      throw usageError("--echo-java must name a JDK's bin/java, which " + options.java + " is not");
    }
    Program.requireAll(List.of());
    Descriptors.requireRoomFor(Collections.max(EchoRun.SIZES));
  }

  @Override
  protected String measure(Sandbox sandbox) throws IOException, InterruptedException {
    Cores cores = Cores.choose();
    String java = options.java.toAbsolutePath().toString();
    String conditions =
        Hardware.conditions(
            "Java %s (`%s`), Netty %s"
                .formatted(
                    Jdk.versionOf(java, sandbox),
                    String.join(" ", JVM_FLAGS),
                    Objects.requireNonNull(Version.identify().get("netty-common"))
                        .artifactVersion()));
    Map<Model, List<Reading>> readings = new EnumMap<>(Model.class);
    try (PinnedThread pinned = PinnedThread.to(cores.load())) {
      for (Model model : Model.values()) {
        List<String> command =
            Jdk.command(java, JVM_FLAGS, EchoServer.class, List.of(model.name()));
        try (Child server = sandbox.start("echo", Cores.pin(cores.measured(), command))) {
          readings.put(model, new EchoRun(model, server, options, progress()).readings());
        } catch (BenchmarkException | IOException e) {
          throw new BenchmarkException(model.title() + ": " + e.getMessage(), e);
        }
      }
    }
    return """
        %s

        %s
        CPU time per echo, and peak resident size. Medians of %d one-second rounds, after %d s of load.

        %s"""
        .formatted(
            show(chart(readings)),
            table(readings),
            options.rounds,
            options.warmUpSeconds,
            conditions);
  }

  private static String table(Map<Model, List<Reading>> readings) {
    List<String> titles = new ArrayList<>(List.of("Model"));
    EchoRun.SIZES.forEach(size -> titles.add(connections(size)));
    StringBuilder table = new StringBuilder(Cells.heading(titles));
    readings.forEach(
        (model, own) -> {
          List<String> cells = new ArrayList<>(List.of(model.title()));
          own.forEach(reading -> cells.add(reading.label()));
          table.append(Cells.row(cells));
        });
    return table.toString();
  }

  private static BarChart chart(Map<Model, List<Reading>> readings) {
    BarChart chart =
        new BarChart("CPU time per echo, with " + EchoRun.ACTIVE + " of the connections active");
    readings.forEach(
        (model, own) -> {
          List<BarChart.Bar> bars = new ArrayList<>();
          for (int i = 0; i < own.size(); i++) {
            double micros = own.get(i) instanceof Reading.Served it ? it.microsPerEcho() : 0;
            bars.add(
                new BarChart.Bar(connections(EchoRun.SIZES.get(i)), micros, own.get(i).label()));
          }
          chart.add(model.title(), bars);
        });
    return chart;
  }

  private static String connections(int size) {
    return Cells.number(size, 0) + " connections";
  }
}
