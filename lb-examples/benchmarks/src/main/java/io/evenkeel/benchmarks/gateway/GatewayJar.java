package io.evenkeel.benchmarks.gateway;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say which gateway to run, and how. */
public final class GatewayJar {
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
      description = "The gateway's transport: auto (default), epoll or nio.")
  String transport = "auto";

  public GatewayJar withJar(Path other) {
    GatewayJar copy = copy();
    copy.jar = other;
    return copy;
  }

  public GatewayJar withTransport(String other) {
    GatewayJar copy = copy();
    copy.transport = other;
    return copy;
  }

  /** These come after the flags that it has, and so win. */
  public GatewayJar withJvmFlags(List<String> more) {
    GatewayJar copy = copy();
    copy.jvmFlags.addAll(more);
    return copy;
  }

  private GatewayJar copy() {
    GatewayJar copy = new GatewayJar();
    copy.jar = jar;
    copy.jvmFlags.addAll(jvmFlags);
    copy.transport = transport;
    return copy;
  }

  /** The user's JVM flags come after the benchmark's own, and so win. */
  public List<String> command(List<String> ownFlags, Path configuration, int threads) {
    List<String> command = new ArrayList<>(List.of(Jdk.tool("java")));
    command.addAll(ownFlags);
    command.addAll(jvmFlags);
    command.addAll(List.of("-jar", existingJar(), "-f", configuration.toString()));
    command.addAll(List.of("--threads", Integer.toString(threads), "--transport", transport));
    return command;
  }

  /** The demo on free ports, which writes a class-data archive when it is stopped. */
  public List<String> trainingCommand(Path archive) {
    List<String> command =
        new ArrayList<>(List.of(Jdk.tool("java"), "-XX:ArchiveClassesAtExit=" + archive));
    command.addAll(jvmFlags);
    command.addAll(List.of("-jar", existingJar(), "demo", "--port", "0", "--admin-port", "0"));
    return command;
  }

  public String describe(Sandbox sandbox) throws IOException, InterruptedException {
    String flags = jvmFlags.isEmpty() ? "" : ", `" + String.join(" ", jvmFlags) + "`";
    return "%s (Java %s, transport %s%s)"
        .formatted(
            sandbox.versionFrom(Jdk.tool("java"), "-jar", existingJar(), "-v"),
            System.getProperty("java.version"),
            transport,
            flags);
  }

  /** The absolute path of the jar, which is refused if it is not there. */
  public String existingJar() {
    if (!Files.isRegularFile(jar)) {
      throw new BenchmarkException(
          "No gateway at " + jar + ". Build it with `mvn package`, or name it with --jar.");
    }
    return jar.toAbsolutePath().toString();
  }
}
