package io.evenkeel.netty.http.filter;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.testing.VirtualTime;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
  private final VirtualTime time = new VirtualTime();

  private static boolean passes(Limiter limiter, String key) {
    return limiter.acquire(key).toCompletableFuture().join().retryAfter().isEmpty();
  }

  @Test
  void underTenfoldOverloadTheConfiguredRateGetsThrough() {
    Limiter limiter = new RateLimiter(300, ofSeconds(1), 20, time::nanoTime);
    int passed = 0;
    for (int request = 0; request < 30_000; request++) {
      passed += passes(limiter, "") ? 1 : 0;
      time.advance(Duration.ofNanos(333_333));
    }
    assertThat(passed).isBetween(3019, 3020);
  }

  @Test
  void idlenessSavesUpOneBurstAndNoMore() {
    Limiter limiter = new RateLimiter(1, ofSeconds(2), 3, time::nanoTime);
    passes(limiter, "");
    time.advance(ofHours(1));
    assertThat(Stream.generate(() -> passes(limiter, "")).limit(4))
        .containsExactly(true, true, true, false);
    assertThat(limiter.acquire("").toCompletableFuture().join().retryAfter())
        .contains(ofSeconds(2));
  }

  @Test
  void aMillionKeysNeitherGrowTheTableNorFreeAKeyThatKeepsAsking() {
    RateLimiter limiter = new RateLimiter(1, ofHours(1), 1, time::nanoTime);
    String limited = "k".repeat(10_000);
    passes(limiter, limited);
    for (int key = 0; key < 1_000_000; key++) {
      passes(limiter, "key-" + key);
      if (key % 50_000 == 0) {
        assertThat(passes(limiter, limited)).isFalse();
      }
    }
    assertThat(limiter.keys()).isEqualTo(RateLimiter.MOST_KEYS);
  }
}
