package io.evenkeel.netty.internal.channel;

/** The JVM's one failure log, which would take one test's failures for repeats of another's. */
public final class SharedFailureLog {
  private SharedFailureLog() {}

  public static void clear() {
    FailureLog.SHARED.clear();
  }
}
