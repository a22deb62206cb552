package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Cores;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Certificate;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * The {@code proxies} subcommand. Progress goes to standard error, and the table to standard
 * output.
 */
@Command(
    name = "proxies",
    description = "Compares the CPU time per request of the gateway, HAProxy and nginx.",
    sortOptions = false)
public final class ProxiesCommand implements Callable<Integer> {
  private static final int MAX_ROUNDS = 1000;

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "http, tcp, tls, tls-h2, large, connect (default: all).")
  List<String> workloads = new ArrayList<>();

  @Option(
      names = "--proxies",
      split = ",",
      paramLabel = "NAME",
      description = "haproxy, nginx, gateway (default: all).")
  List<String> proxies = new ArrayList<>();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "One-second rounds for each proxy (default: ${DEFAULT-VALUE}).")
  int rounds = 30;

  @Mixin Gateway gateway = new Gateway();

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  ProxiesCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    Plan plan = plan();
    Cores cores = Cores.choose();
    Program.requireAll(plan.programs());
    try (Sandbox sandbox = Sandbox.open()) {
      try {
        Optional<Certificate> tls =
            plan.usesTls() ? Optional.of(Certificate.create(sandbox)) : Optional.empty();
        spec.commandLine()
            .getOut()
            .printf("%n%s", run(plan, new Rig(sandbox, cores, new Loopback(), tls)));
      } catch (BenchmarkException | IOException e) {
        sandbox.requireOpen();
        String cause = e instanceof BenchmarkException ? e.getMessage() : e.toString();
        throw new BenchmarkException("The run is void: " + cause, e);
      }
    }
    return 0;
  }

  private Plan plan() {
    requireBetween("--rounds", rounds, 1, MAX_ROUNDS);
    requireBetween("--warm-up", gateway.warmUpSeconds(), 0, MAX_ROUNDS);
    try {
      return Plan.of(workloads, proxies, List.of(new Haproxy(), new NginxProxy(), gateway));
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
  }

  private void requireBetween(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new ParameterException(
          spec.commandLine(), "%s must be from %d to %d".formatted(option, least, most));
    }
  }

  private String run(Plan plan, Rig rig) throws IOException, InterruptedException {
    Map<String, String> versions = versions(plan, rig.sandbox());
    Comparison comparison = new Comparison(rig, rounds, spec.commandLine().getErr());
    List<Result> results = new ArrayList<>();
    for (var entry : plan.contendersByWorkload().entrySet()) {
      results.add(comparison.run(entry.getKey(), entry.getValue()));
    }
    return MarkdownReport.render(results, rounds, versions, Hardware.describe());
  }

  private static Map<String, String> versions(Plan plan, Sandbox sandbox)
      throws IOException, InterruptedException {
    Map<String, String> versions = new LinkedHashMap<>();
    // The origins are nginx, whether or not it is measured.
    versions.put(NginxProxy.NAME, new NginxProxy().version(sandbox));
    for (Contender contender : plan.contenders()) {
      versions.put(contender.name(), contender.version(sandbox));
    }
    for (LoadGenerator load : plan.loadGenerators()) {
      versions.put(load.program().name(), load.version(sandbox));
    }
    if (plan.usesTls()) {
      versions.put("OpenSSL", sandbox.versionFrom(Tls.OPENSSL.path(), "version"));
    }
    return versions;
  }
}
