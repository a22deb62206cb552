package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Waits;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A process that a test started, with its output in a file. */
final class Child implements AutoCloseable {
  private final Process process;
  private final Path output;

  Child(Path folder, List<String> command) throws IOException {
    output = Files.createTempFile(folder, "output", ".log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  /** The packaged gateway. */
  static Child gateway(Path folder, String... arguments) throws IOException {
    return gateway(
        folder,
        List.of(
            "-XX:TieredStopAtLevel=1",
            ClassArchive.flag(),
            "-Xlog:cds*=off",
            "-Dio.netty.leakDetection.level=paranoid"),
        arguments);
  }

  /** With 64 MiB each of heap and direct memory. */
  static Child smallGateway(Path folder, String... arguments) throws IOException {
    return gateway(folder, List.of("-Xmx64m", "-XX:MaxDirectMemorySize=64m"), arguments);
  }

  static Child gateway(Path folder, List<String> flags, String... arguments) throws IOException {
    return new Child(folder, gatewayCommand(flags, arguments));
  }

  static List<String> gatewayCommand(List<String> flags, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-jar", Path.of("target/lb-gateway.jar").toAbsolutePath().toString()));
    command.addAll(List.of(arguments));
    return command;
  }

  static boolean isInstalled(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }

  String output() {
    try {
      return Files.readString(output);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Waits for output that matches, and returns the pattern's first group as a port. */
  int port(String pattern) {
    Waits.onceStarted(() -> assertThat(output()).containsPattern(pattern));
    return Integer.parseInt(
        Pattern.compile(pattern).matcher(output()).results().findFirst().orElseThrow().group(1));
  }

  int listenerPort() {
    return port("Listening on 127.0.0.1:(\\d+) ");
  }

  int adminPort() {
    return port("Admin on 127.0.0.1:(\\d+)\\D");
  }

  void terminate() {
    process.destroy();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  int exitCode() {
    return Waits.exitCode(process);
  }

  @Override
  public void close() {
    List<ProcessHandle> workers = process.children().toList();
    process.destroyForcibly();
    workers.forEach(ProcessHandle::destroyForcibly);
    exitCode();
    assertThat(output()).doesNotContain("LEAK");
  }
}
