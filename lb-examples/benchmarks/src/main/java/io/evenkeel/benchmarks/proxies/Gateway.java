package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Certificate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Evenkeel's gateway with its default settings, and the options that say how to run it. */
final class Gateway implements Contender {
  static final String NAME = "gateway";

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  @Option(
      names = "--jar",
      paramLabel = "FILE",
      description = "The gateway (default: ${DEFAULT-VALUE}).")
  Path jar = Path.of("lb-examples/gateway/target/lb-gateway.jar");

  @Option(
      names = "--jvm-flag",
      paramLabel = "FLAG",
      description =
          "A flag for the gateway's JVM, as in --jvm-flag=-Xmx64m. May be repeated; paths in it must be absolute.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "The gateway's transport: auto (default), epoll, io_uring or nio.")
  String transport = "auto";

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
    String flags = jvmFlags.isEmpty() ? "" : ", `" + String.join(" ", jvmFlags) + "`";
    return "%s (Java %s, transport %s%s)"
        .formatted(
            sandbox.versionFrom(JAVA, "-jar", existingJar(), "-v"),
            System.getProperty("java.version"),
            transport,
            flags);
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
    List<String> command = new ArrayList<>(List.of(JAVA));
    command.addAll(jvmFlags);
    command.addAll(List.of("-jar", existingJar(), "-f", file.toString()));
    command.addAll(List.of("--threads", "1", "--transport", transport));
    Child process = rig.startMeasured(NAME, command);
    process.awaitAnswer(URI.create("http://" + admin + "/ready"));
    return process;
  }

  private static String tls(Certificate certificate) {
    return "tls: {certificate: %s, key: %s}"
        .formatted(certificate.file().getFileName(), certificate.key().getFileName());
  }

  private String existingJar() {
    if (!Files.isRegularFile(jar)) {
      throw new BenchmarkException(
          "No gateway at " + jar + ". Build it with `mvn package`, or name it with --jar.");
    }
    return jar.toAbsolutePath().toString();
  }
}
