package io.evenkeel.netty.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends far more than any buffer holds, and shows whether the sender is ever held back. */
public final class Flood {
  /**
   * More than the sockets of a proxy's two connections hold. Linux 6.18 lets each connection grow
   * to 4 MiB for sending and 32 MiB for receiving.
   */
  public static final int TOTAL = 96 << 20;

  private static final byte[] BLOCK = Wire.noise(1 << 16).getBytes(ISO_8859_1);

  private final AtomicInteger sent = new AtomicInteger();
  private final CompletableFuture<?> sender;

  public Flood(Wire into) {
    sender =
        Waits.inBackground(
            () -> {
              while (sent.get() < TOTAL) {
                into.send(BLOCK);
                sent.addAndGet(BLOCK.length);
              }
              return null;
            });
  }

  /** Waits until the sender stops moving, which must be well before the end. */
  public Flood expectHeldBack() {
    AtomicInteger seen = new AtomicInteger(-1);
    await()
        .pollInterval(ofMillis(10))
        .during(ofMillis(150))
        .atMost(Waits.PATIENCE)
        .until(() -> sent.get() > 0 && seen.getAndSet(sent.get()) == sent.get());
    assertThat(sent.get()).isLessThan(TOTAL);
    return this;
  }

  public void expectAllAt(Wire receiver) {
    byte[] block = new byte[BLOCK.length];
    for (int read = 0; read < TOTAL; read += BLOCK.length) {
      assertThat(Arrays.equals(receiver.fill(block), BLOCK)).as("block at %d", read).isTrue();
    }
    Waits.get(sender);
  }
}
