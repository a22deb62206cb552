package io.evenkeel.jdk;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * The daemon threads that this module's classes share. Each ends once it has been idle for a while.
 */
final class Threads {
  static final ScheduledExecutorService TIMERS = timers();

  /** For name lookups and connects, which the JDK offers only in a blocking form. */
  static final Executor BLOCKING = Executors.newCachedThreadPool(Threads::daemon);

  private Threads() {}

  private static ScheduledExecutorService timers() {
    ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, Threads::daemon);
    timers.setRemoveOnCancelPolicy(true);
    timers.setKeepAliveTime(60, SECONDS);
    timers.allowCoreThreadTimeOut(true);
    return timers;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "evenkeel-jdk");
    thread.setDaemon(true);
    return thread;
  }
}
