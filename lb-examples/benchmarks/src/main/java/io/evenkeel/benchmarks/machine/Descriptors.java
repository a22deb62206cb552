package io.evenkeel.benchmarks.machine;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** The limit on open files, which children inherit. */
public final class Descriptors {
  /** For jars, logs and listeners. */
  private static final int SPARE = 500;

  private Descriptors() {}

  /** Refuses a run in which one process could not hold so many sockets. */
  public static void requireRoomFor(int sockets) {
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
        && system.getMaxFileDescriptorCount() < sockets + SPARE) {
      throw new BenchmarkException(
          "The benchmark needs %d open files, but may have %d. Raise `ulimit -n`."
              .formatted(sockets + SPARE, system.getMaxFileDescriptorCount()));
    }
  }
}
