package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.machine.Cores;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.PinnedThread;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.Part;
import io.evenkeel.benchmarks.tls.Certificate;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Mixin;

/** A subcommand that measures proxies on one core, and loads them from another. */
abstract class ComparisonPart extends Part {
  private static final int MAX_ROUNDS = 1000;

  @Mixin ComparisonOptions options = new ComparisonOptions();

  /** What it runs, and so which programs it needs and whose versions it gives. */
  abstract Plan plan();

  /**
   * Returns the section. The calling thread is on the load core.
   *
   * @param conditions the versions and the hardware, with which the section ends
   */
  abstract String compare(Rig rig, String conditions) throws IOException, InterruptedException;

  /** The small requests of the first workload, for these peers and every gateway. */
  final Plan smallRequestsWith(Contender... peers) {
    List<Contender> contenders = new ArrayList<>(List.of(peers));
    contenders.addAll(options.gateways());
    return new Plan(Map.of(Workload.HTTP, contenders));
  }

  /** What follows a table of medians. */
  final String method(int rounds, String conditions) {
    return "Medians of %d alternating one-second rounds, after %d s of load for each JVM.\n\n%s"
        .formatted(rounds, options.warmUpSeconds, conditions);
  }

  @Override
  protected void check() throws IOException {
    requireBetween("--rounds", options.rounds, 1, MAX_ROUNDS);
    requireBetween("--warm-up", options.warmUpSeconds, 0, MAX_ROUNDS);
    Program.requireAll(plan().programs());
    for (Contender contender : plan().contenders()) {
      if (contender instanceof Gateway gateway) {
        gateway.jar().existingJar();
      }
    }
  }

  @Override
  protected final String measure(Sandbox sandbox) throws IOException, InterruptedException {
    Cores cores = Cores.choose();
    Optional<Certificate> tls =
        plan().usesTls() ? Optional.of(Certificate.create(sandbox)) : Optional.empty();
    String conditions = Hardware.conditions(versions(plan(), sandbox));
    try (PinnedThread pinned = PinnedThread.to(cores.load())) {
      return compare(new Rig(sandbox, cores, new Loopback(), tls), conditions);
    }
  }

  private static String versions(Plan plan, Sandbox sandbox)
      throws IOException, InterruptedException {
    Set<String> versions = new LinkedHashSet<>();
    for (Contender contender : plan.contenders()) {
      versions.add(contender.name() + " " + contender.version(sandbox));
    }
    // The origins are nginx, whether or not it is measured.
    versions.add(NginxProxy.NAME + " " + new NginxProxy().version(sandbox));
    for (LoadGenerator load : plan.loadGenerators()) {
      versions.add(load.program().name() + " " + load.version(sandbox));
    }
    if (plan.usesTls()) {
      versions.add("OpenSSL " + sandbox.versionFrom(Tls.OPENSSL.path(), "version"));
    }
    return String.join(", ", versions);
  }
}
