package io.evenkeel.netty.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.awaitility.core.ThrowingRunnable;

/** Waiting on conditions, and doing things beside the test's thread. */
public final class Waits {
  /** Allowed for anything that ought to be prompt. Only a failing test ever uses it up. */
  public static final Duration PATIENCE = ofSeconds(20);

  private Waits() {}

  public static void eventually(ThrowingRunnable assertion) {
    within(PATIENCE, assertion);
  }

  /** For what needs a new JVM, which is slow to start on a busy machine. */
  public static void onceStarted(ThrowingRunnable assertion) {
    within(ofSeconds(90), assertion);
  }

  /** It may have to start first. */
  public static int exitCode(Process jvm) {
    onceStarted(() -> assertThat(jvm.isAlive()).as("still running").isFalse());
    return jvm.exitValue();
  }

  private static void within(Duration limit, ThrowingRunnable assertion) {
    await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(ofMillis(5))
        .atMost(limit)
        .untilAsserted(assertion);
  }

  public static <T> T get(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
  }

  public static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work,
        task -> {
          Thread thread = new Thread(task, "test-peer");
          thread.setDaemon(true);
          thread.start();
        });
  }
}
