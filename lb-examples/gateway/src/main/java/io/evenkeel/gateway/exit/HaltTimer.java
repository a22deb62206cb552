package io.evenkeel.gateway.exit;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;

/**
 * Halts the JVM if reporting a failure takes too long, as it does when standard error is a pipe
 * that nobody reads.
 */
final class HaltTimer {
  private static final long LIMIT_NANOS = SECONDS.toNanos(5);

  private final Thread thread = new Thread(this::run, "evenkeel-halt-timer");
  private volatile boolean started;

  /** Starts the thread ahead of time, because that is impossible once memory has run out. */
  void prepare() {
    try {
      // Runtime.halt would otherwise load this class on first use, which allocates.
      Class.forName("java.lang.Shutdown");
    } catch (ClassNotFoundException otherJdk) {
      // Halting then relies on the heap that Exit has reserved.
    }
    thread.setDaemon(true);
    thread.start();
  }

  /** Does not allocate. */
  void start() {
    started = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    Runtime runtime = Runtime.getRuntime();
    while (!started) {
      LockSupport.park();
    }
    long deadline = System.nanoTime() + LIMIT_NANOS;
    for (long left = LIMIT_NANOS; left > 0; left = deadline - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
    runtime.halt(Exit.FAILURE);
  }
}
