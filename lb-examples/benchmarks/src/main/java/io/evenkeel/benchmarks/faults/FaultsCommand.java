package io.evenkeel.benchmarks.faults;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.proxies.Nginx;
import io.evenkeel.benchmarks.report.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code faults} subcommand. */
@Command(
    name = "faults",
    description = "Compares what clients see through each proxy when origins misbehave.",
    sortOptions = false)
public final class FaultsCommand extends Part {
  private static final String FEATURES = "balancer: adaptive, hedge: {}, max-in-flight: adaptive";

  @Parameters(
      paramLabel = "FAULT",
      arity = "0..*",
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Fault> faults = List.of(Fault.values());

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long each fault is measured (default: ${DEFAULT-VALUE}).")
  int seconds = 30;

  @Option(
      names = "--least-time",
      paramLabel = "PROGRAM",
      description = "Also run this nginx, of version 1.31 or later, with least_time.")
  @Nullable Path leastTime;

  @Mixin GatewayJar jar = new GatewayJar();

  FaultsCommand() {}

  @Override
  protected String page() {
    return "overload.md";
  }

  @Override
  protected void check() {
    requireBetween("--seconds", seconds, 1, 600);
    if (writes() && !faults.equals(List.of(Fault.values()))) {
      throw usageError("--write needs every fault");
    }
    if (leastTime != null && !Files.isExecutable(leastTime)) {
      throw usageError("--least-time: " + leastTime + " is not a program");
    }
    Program.requireAll(Proxy.PROGRAMS);
    jar.existingJar();
  }

  @Override
  protected String measure(Sandbox sandbox) throws IOException, InterruptedException {
    List<String> versions = new ArrayList<>(Proxy.versions(sandbox));
    List<Proxy> proxies = new ArrayList<>();
    proxies.add(Proxy.haproxy());
    proxies.add(Proxy.nginx("nginx", Nginx.PROGRAM.path(), "least_conn"));
    if (leastTime != null) {
      String program = leastTime.toAbsolutePath().toString();
      proxies.add(Proxy.nginx("nginx, least_time", program, "least_time header inflight"));
      versions.add("nginx " + sandbox.versionFrom(program, "-v") + " for least_time");
    }
    proxies.add(Proxy.gateway("Evenkeel, default", jar, "balancer: least-connections"));
    proxies.add(Proxy.gateway("Evenkeel, adaptive", jar, FEATURES));
    versions.add("gateway " + jar.describe(sandbox));

    Loopback loopback = new Loopback();
    Map<Fault, Map<String, Figures>> results = new LinkedHashMap<>();
    for (Fault fault : faults) {
      progress().printf("%s: %s%n", fault, fault.description);
      Map<String, Figures> figures = new LinkedHashMap<>();
      // Under overload most clients need a new connection, and two cores cannot open them for all.
      int atOnce = fault == Fault.OVERLOAD ? 2 : proxies.size();
      for (int first = 0; first < proxies.size(); first += atOnce) {
        try (Trial trial = new Trial(fault)) {
          for (Proxy proxy : proxies.subList(first, Math.min(proxies.size(), first + atOnce))) {
            trial.add(proxy, sandbox, loopback.freeAddress());
          }
          figures.putAll(trial.run(seconds));
        }
      }
      results.put(fault, figures);
    }
    return "%s\n\n%s\nEach fault ran once, for %d s after %d s.\n\n- Versions: %s\n- Hardware: %s"
        .formatted(
            show(FaultReport.chart(results)),
            FaultReport.table(results),
            seconds,
            Trial.WARM_UP_SECONDS,
            String.join(", ", versions),
            Hardware.describe());
  }
}
