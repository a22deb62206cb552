package io.evenkeel.netty.internal.channel;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** Derives a limit on client connections from the process's limit on open files. */
public final class Descriptors {
  /**
   * The most descriptors set aside for jars, logs, probes, selectors and the application's sockets.
   */
  private static final long MOST_RESERVED = 1024;

  private static final long CLIENT_LIMIT =
      ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
          ? clientLimit(unix.getMaxFileDescriptorCount())
          : Long.MAX_VALUE;

  private Descriptors() {}

  /** How many clients can be served at once, if each needs a socket to an upstream too. */
  public static long clientLimit() {
    return CLIENT_LIMIT;
  }

  /** A negative count of descriptors is how the JVM reports that there is no limit. */
  static long clientLimit(long descriptors) {
    return descriptors < 0
        ? Long.MAX_VALUE
        : (descriptors - Math.min(MOST_RESERVED, descriptors / 4)) / 2;
  }
}
