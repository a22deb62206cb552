package io.evenkeel.benchmarks.machine;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JDK that runs the benchmark, which also runs its children. */
public final class Jdk {
  private Jdk() {}

  /** Runs a class of this program in a JVM of its own, from any working directory. */
  public static List<String> command(List<String> flags, Class<?> main, List<String> arguments) {
    return command(tool("java"), flags, main, arguments);
  }

  /** The same with another JDK's {@code java}. */
  public static List<String> command(
      String java, List<String> flags, Class<?> main, List<String> arguments) {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>(List.of(java, "-cp", classPath));
    command.addAll(flags);
    command.add(main.getName());
    command.addAll(arguments);
    return command;
  }

  /** A first release has a version of one number, such as 21. */
  public static String versionOf(String java, Sandbox sandbox)
      throws IOException, InterruptedException {
    try (Child child = sandbox.start("version", List.of(java, "--version"))) {
      return child.awaitLine("openjdk ", "java ").split(" ", -1)[1];
    }
  }

  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
