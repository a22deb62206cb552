package io.evenkeel.netty.http.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.evenkeel.core.internal.Checks;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;

/**
 * The generic cell rate algorithm: each key has the time by which its past requests are paid off.
 * Denied requests cost nothing, so the configured rate gets through under any overload.
 */
final class RateLimiter implements Limiter {
  static final int MOST_KEYS = 100_000;
  private static final int LONGEST_UNHASHED_KEY = 48;

  private final long interval;
  private final long credit;
  private final LongSupplier clock;

  /**
   * The time at which each key is paid off. The map is in access order, so a key that is being
   * limited is the last to be forgotten.
   */
  private final LinkedHashMap<String, long[]> paidOffAt = new LinkedHashMap<>(16, 0.75f, true);

  RateLimiter(int count, Duration period, int burst, LongSupplier clock) {
    long nanos = Checks.positive("the period", period).toNanos();
    this.interval = Math.max(1, nanos / Checks.atLeast("the number of requests", 1, count));
    this.credit = (long) Math.min(0x1p61, (Checks.atLeast("burst", 1, burst) - 1.0) * interval);
    this.clock = clock;
  }

  @Override
  public CompletionStage<Permit> acquire(String key) {
    long wait = charge(key.length() <= LONGEST_UNHASHED_KEY ? key : digest(key));
    return completedFuture(wait > 0 ? Permit.denied(Duration.ofNanos(wait)) : Permit.granted());
  }

  synchronized int keys() {
    return paidOffAt.size();
  }

  private synchronized long charge(String key) {
    long now = clock.getAsLong();
    long[] due = paidOffAt.get(key);
    if (due == null) {
      forgetOldest(now);
      due = new long[] {now};
      paidOffAt.put(key, due);
    }
    long debt = Math.max(0, due[0] - now);
    if (debt <= credit) {
      due[0] = now + debt + interval;
    }
    return debt - credit;
  }

  /**
   * Removes up to two of the oldest keys, if they are paid off or the map is full. A key that is
   * paid off behaves like a new one, so nothing is lost.
   */
  private void forgetOldest(long now) {
    Iterator<long[]> oldest = paidOffAt.values().iterator();
    for (int forgotten = 0; forgotten < 2 && oldest.hasNext(); forgotten++) {
      if (oldest.next()[0] - now > 0 && paidOffAt.size() < MOST_KEYS) {
        return;
      }
      oldest.remove();
    }
  }

  private static String digest(String key) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
      return new String(hash, ISO_8859_1);
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException("this JDK lacks SHA-256", missing);
    }
  }
}
