package io.evenkeel.gateway.exit;

import ch.qos.logback.classic.LoggerContext;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the process on an {@link OutOfMemoryError} that is logged, uncaught, or swallowed. */
public final class MemoryWatch {
  private static final Logger LOG = LoggerFactory.getLogger(MemoryWatch.class);
  private static final int CANARY_BYTES = 64 * 1024;

  private MemoryWatch() {}

  /** Call it once in a process. */
  public static void start() {
    OutOfMemoryFilter filter = new OutOfMemoryFilter();
    filter.start();
    ((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(filter);

    Thread.setDefaultUncaughtExceptionHandler(MemoryWatch::onUncaught);

    Thread canary = new Thread(MemoryWatch::keepCanary, "evenkeel-heap-canary");
    canary.setDaemon(true);
    canary.start();
  }

  private static void onUncaught(Thread thread, Throwable failure) {
    Exit.ifOutOfMemory(failure);
    LOG.error("Thread {} died", thread.getName(), failure);
  }

  /**
   * Notices a full heap even if the error went into a future that nobody reads. The JVM clears
   * every soft reference before it throws that error, which wakes this thread to allocate the
   * canary again. That fails only if the heap is still full.
   */
  private static void keepCanary() {
    try {
      ReferenceQueue<byte[]> cleared = new ReferenceQueue<>();
      while (true) {
        SoftReference<byte[]> canary = new SoftReference<>(new byte[CANARY_BYTES], cleared);
        try {
          cleared.remove();
        } finally {
          // A reference that is itself garbage would never be put into its queue.
          Reference.reachabilityFence(canary);
        }
      }
    } catch (OutOfMemoryError full) {
      Exit.ifOutOfMemory(full);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
