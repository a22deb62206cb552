package io.evenkeel.netty.internal.http2;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;

/**
 * The resets on one upstream connection that a server may still count. A Netty server ends a
 * connection after 200 in 30 s, and that limit is assumed of every upstream.
 */
final class RecentResets {
  static final int LIMIT = 200;

  /** Longer than the server's, because the server may read an early reset late. */
  private static final long WINDOW = SECONDS.toNanos(35);

  private final ArrayDeque<Long> times = new ArrayDeque<>(0);

  void add(long now) {
    if (times.size() == LIMIT) {
      times.remove();
    }
    times.add(now);
  }

  int count(long now) {
    while (!times.isEmpty() && now - times.element() >= WINDOW) {
      times.remove();
    }
    return times.size();
  }
}
