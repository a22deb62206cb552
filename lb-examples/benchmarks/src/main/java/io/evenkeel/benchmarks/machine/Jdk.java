package io.evenkeel.benchmarks.machine;

import java.nio.file.Path;

/** The JDK that runs the benchmark, which also runs its children. */
public final class Jdk {
  private Jdk() {}

  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
