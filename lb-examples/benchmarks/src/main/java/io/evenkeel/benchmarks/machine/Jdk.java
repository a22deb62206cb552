package io.evenkeel.benchmarks.machine;

import java.io.File;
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
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>(List.of(tool("java"), "-cp", classPath));
    command.addAll(flags);
    command.add(main.getName());
    command.addAll(arguments);
    return command;
  }

  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
