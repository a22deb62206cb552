package io.evenkeel.gateway.workers;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How to start another JVM like this one. */
public final class JavaCommand {
  /** Their flags are among the JVM's own already, and an agent must not load twice. */
  private static final List<String> FLAG_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private final List<String> java = new ArrayList<>();
  private final List<String> arguments;

  private JavaCommand(Class<?> main, List<String> arguments) {
    this.arguments = List.copyOf(arguments);
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    String classPath = System.getProperty("java.class.path");
    // Only -jar honours the manifest, which grants native access.
    boolean jar = System.getProperty("sun.java.command", "").startsWith(classPath + " ");
    java.addAll(jar ? List.of("-jar", classPath) : List.of("-cp", classPath, main.getName()));
  }

  public static JavaCommand likeThisOne(Class<?> main, List<String> arguments) {
    return new JavaCommand(main, arguments);
  }

  /** The process shares this one's standard streams. */
  Process start(String... firstArguments) throws IOException {
    List<String> command = new ArrayList<>(java);
    command.addAll(List.of(firstArguments));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder.environment().keySet().removeAll(FLAG_VARIABLES);
    return builder.start();
  }
}
