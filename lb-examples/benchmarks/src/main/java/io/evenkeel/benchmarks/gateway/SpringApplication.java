package io.evenkeel.benchmarks.gateway;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Jdk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Spring Cloud Gateway among the examples, as the build leaves it with {@code -Pspring}. */
public final class SpringApplication {
  private static final Path BUILT = Path.of("lb-examples/spring-cloud/target").toAbsolutePath();

  private final List<Path> jars;

  private SpringApplication(List<Path> jars) {
    this.jars = jars;
  }

  /** The application as it was built, with Evenkeel as its balancer. */
  public static SpringApplication find() {
    if (!Files.isDirectory(BUILT.resolve("lib"))) {
      throw new BenchmarkException(
          "Run this in the project's root, after: mvn -q package -DskipTests -Pspring");
    }
    try (Stream<Path> files = Files.list(BUILT.resolve("lib"))) {
      return new SpringApplication(files.toList());
    } catch (IOException e) {
      throw new BenchmarkException("Cannot list " + BUILT + ": " + e, e);
    }
  }

  /** The same application with Spring's own balancer. */
  public SpringApplication withoutEvenkeel() {
    return new SpringApplication(
        jars.stream().filter(jar -> !nameOf(jar).startsWith("lb-")).toList());
  }

  /** Spring Cloud Gateway's version. */
  public String version() {
    String prefix = "spring-cloud-gateway-server-webflux-";
    return jars.stream()
        .map(SpringApplication::nameOf)
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length(), name.lastIndexOf('.')))
        .findFirst()
        .orElse("unknown");
  }

  private static String nameOf(Path jar) {
    return jar.getFileName().toString();
  }

  public List<String> command(
      List<String> jvmFlags, String address, List<String> origins, String... settings) {
    String classPath =
        Stream.concat(Stream.of(BUILT.resolve("classes")), jars.stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>(List.of(Jdk.tool("java")));
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", classPath, "io.evenkeel.springgateway.Application"));
    command.add("--server.port=" + address.substring(address.indexOf(':') + 1));
    command.addAll(List.of(settings));
    for (int i = 0; i < origins.size(); i++) {
      command.add(
          "--spring.cloud.discovery.client.simple.instances.orders[%d].uri=http://%s"
              .formatted(i, origins.get(i)));
    }
    return command;
  }
}
