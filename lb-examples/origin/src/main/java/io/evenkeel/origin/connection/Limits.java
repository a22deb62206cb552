package io.evenkeel.origin.connection;

import com.sun.management.UnixOperatingSystemMXBean;
import io.evenkeel.origin.memory.SharedMemory;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * The server's bounds.
 *
 * @param connections the most clients at once
 * @param queue the capacity of each stage's queue
 * @param handlers the most threads in the handle stage
 * @param threadIdle how long a pool keeps a thread that has no work
 * @param idle how long a client may send no request, or read none of a response
 * @param request how long a request may take, from its first byte to its last
 * @param content the most bytes of content in a request
 * @param memory the most bytes that all large messages together may hold
 */
public record Limits(
    int connections,
    int queue,
    int handlers,
    Duration threadIdle,
    Duration idle,
    Duration request,
    int content,
    long memory) {
  private static final int MOST_CONNECTIONS = 10_000;

  /** Each may hold 8 KiB that {@code memory} does not count, so those get an eighth too. */
  private static final int HEAP_PER_CONNECTION = 64 * 1024;

  public static final Limits DEFAULT =
      new Limits(
          affordableConnections(),
          256,
          64,
          Duration.ofSeconds(10),
          Duration.ofSeconds(75),
          Duration.ofSeconds(30),
          1 << 20,
          SharedMemory.eighthOfHeap());

  /** A connection may hold a file too, and the last third is left to scripts and the JVM. */
  private static int affordableConnections() {
    long descriptors =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : -1;
    long most = Math.min(Runtime.getRuntime().maxMemory() / HEAP_PER_CONNECTION, MOST_CONNECTIONS);
    return (int) (descriptors < 0 ? most : Math.min(descriptors / 3, most));
  }

  public Limits withConnections(int connections) {
    return new Limits(connections, queue, handlers, threadIdle, idle, request, content, memory);
  }

  public Limits withStages(int queue, int handlers, Duration threadIdle) {
    return new Limits(connections, queue, handlers, threadIdle, idle, request, content, memory);
  }

  public Limits withTimeouts(Duration idle, Duration request) {
    return new Limits(connections, queue, handlers, threadIdle, idle, request, content, memory);
  }

  public Limits withSizes(int content, long memory) {
    return new Limits(connections, queue, handlers, threadIdle, idle, request, content, memory);
  }
}
