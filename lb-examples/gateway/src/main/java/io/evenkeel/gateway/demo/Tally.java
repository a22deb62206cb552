package io.evenkeel.gateway.demo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** What one listener's clients have seen since the last report. Thread-safe. */
final class Tally {
  private int served;
  private int refused;
  private int lost;
  private long slowestNanos;

  /** Counts a request that has just been sent, once it has its status. */
  void count(CompletableFuture<Integer> status) {
    long sentAt = System.nanoTime();
    status.thenAccept(code -> add(code, System.nanoTime() - sentAt));
  }

  private synchronized void add(int status, long nanos) {
    switch (status) {
      case 200 -> served++;
      case 503 -> refused++;
      default -> lost++;
    }
    slowestNanos = Math.max(slowestNanos, nanos);
  }

  synchronized String report() {
    String line =
        String.format(
            Locale.ROOT,
            "%4d served, %4d refused, %4d lost, slowest %4d ms ",
            served,
            refused,
            lost,
            NANOSECONDS.toMillis(slowestNanos));
    served = 0;
    refused = 0;
    lost = 0;
    slowestNanos = 0;
    return line;
  }
}
