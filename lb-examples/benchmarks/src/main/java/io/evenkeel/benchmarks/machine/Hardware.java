package io.evenkeel.benchmarks.machine;

import java.io.IOException;

/** Describes the machine, without which a figure cannot be compared. */
public final class Hardware {
  private Hardware() {}

  /** What a section of the manual ends with. */
  public static String conditions(String versions) throws IOException {
    return "- Versions: %s\n- Hardware: %s\n".formatted(versions, describe());
  }

  public static String describe() throws IOException {
    String architecture = System.getProperty("os.arch");
    return "%s, %d cores, Linux %s (%s)"
        .formatted(
            ProcFile.field("/proc/cpuinfo", "model name").orElse("unnamed processor"),
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.version"),
            architecture);
  }
}
