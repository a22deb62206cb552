package io.evenkeel.gateway.exit;

import ch.qos.logback.classic.LoggerContext;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the process, also when the heap is full. Any thread may call it, and the first one wins. */
public final class Exit {
  public static final int FAILURE = 1;

  private static final Logger LOG = LoggerFactory.getLogger(Exit.class);
  private static final HaltTimer TIMER = new HaltTimer();

  /** Unlike {@code System.err}, this has no lock that a stuck thread could be holding. */
  private static final OutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);

  /** Heap that is released at a failure, to make room for logging the stack trace. */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] reserve;

  // Guarded by the class.
  private static boolean failing;

  private Exit() {}

  /** Does now, while there is memory, everything that exiting would need memory for. */
  public static void prepare() {
    reserve = new byte[1 << 20];
    TIMER.prepare();
    // The first run of a method loads the classes that it names, and loading allocates.
    Reason.ofMemory(new OutOfMemoryError("a rehearsal"));
  }

  /** The ordinary exit, which writes out the log first. Never returns. */
  public static synchronized void with(int exitCode) {
    try {
      flushLog();
      System.exit(exitCode);
    } finally {
      // This is reached only if exiting needed memory that is not there.
      Runtime.getRuntime().halt(exitCode);
    }
  }

  /** Ends the process if the failure or one of its causes is an {@link OutOfMemoryError}. */
  public static void ifOutOfMemory(@Nullable Throwable failure) {
    Reason reason = Reason.ofMemory(failure);
    if (failure != null && reason != null) {
      because(reason, failure);
    }
  }

  /** Does not drain or run shutdown hooks, since both can wait for threads that no longer work. */
  static void because(Reason reason, Throwable failure) {
    reserve = null;
    TIMER.start();
    reportAndHalt(reason, failure);
  }

  private static synchronized void reportAndHalt(Reason reason, Throwable failure) {
    if (failing) {
      return; // Logging the failure below leads back here, through OutOfMemoryFilter.
    }
    failing = true;
    try {
      printReason(reason);
      LOG.error("Stopped by an error", failure);
      flushLog();
    } finally {
      Runtime.getRuntime().halt(FAILURE);
    }
  }

  private static void printReason(Reason reason) {
    try {
      reason.writeTo(STANDARD_ERROR);
    } catch (IOException closed) {
      // The exit code is all that is left to tell of the failure.
    }
  }

  private static void flushLog() {
    ((LoggerContext) LoggerFactory.getILoggerFactory()).stop();
  }
}
