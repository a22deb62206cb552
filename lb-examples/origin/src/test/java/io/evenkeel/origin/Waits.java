package io.evenkeel.origin;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.awaitility.Awaitility.await;

import org.awaitility.core.ThrowingRunnable;

public final class Waits {
  private Waits() {}

  public static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(ofSeconds(90))
        .pollDelay(ZERO)
        .pollInterval(ofMillis(10))
        .untilAsserted(assertion);
  }
}
