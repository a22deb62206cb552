package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Certificate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Evenkeel's gateway with its default settings, and the options that say how to run it. */
final class Gateway implements Contender {
  static final String NAME = "gateway";

  @Mixin GatewayJar jar = new GatewayJar();

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Load given to the gateway's JIT first (default: ${DEFAULT-VALUE}).")
  int warmUpSeconds = 30;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Program> programs() {
    return List.of();
  }

  @Override
  public int warmUpSeconds() {
    return warmUpSeconds;
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return jar.describe(sandbox);
  }

  @Override
  public Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException {
    String admin = rig.loopback().freeAddress();
    String configuration =
        """
        listeners:
          - bind: %s
            protocol: %s
            pool: origins
            %s
        pools:
          origins:
            upstreams: ["%s"]
        admin:
          bind: %s
        """
            .formatted(
                address,
                workload.protocol() == Workload.Protocol.TCP ? "tcp" : "http",
                workload.usesTls() ? tls(rig.certificate()) : "",
                String.join("\", \"", origins),
                admin);
    Path file = rig.sandbox().write("gateway.yaml", configuration);
    Child process = rig.startMeasured(NAME, jar.command(List.of(), file, 1));
    process.awaitAnswer(URI.create("http://" + admin + "/ready"));
    return process;
  }

  private static String tls(Certificate certificate) {
    return "tls: {certificate: %s, key: %s}"
        .formatted(certificate.file().getFileName(), certificate.key().getFileName());
  }
}
