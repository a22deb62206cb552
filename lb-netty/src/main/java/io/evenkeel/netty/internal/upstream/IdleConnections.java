package io.evenkeel.netty.internal.upstream;

import io.evenkeel.netty.internal.channel.Deadline;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The idle HTTP/1 connections to one upstream. The newest is reused first, so that surplus ones
 * reach their timeout. Confined to one event loop.
 */
final class IdleConnections {
  private final EventLoop loop;
  final long timeoutNanos;
  private final Deadline expiry;
  private final ArrayDeque<Connection> oldestFirst = new ArrayDeque<>();

  IdleConnections(EventLoop loop, long timeoutNanos) {
    this.loop = loop;
    this.timeoutNanos = timeoutNanos;
    this.expiry = new Deadline(loop, this::closeExpired);
  }

  void add(Connection connection) {
    connection.idleSince = loop.ticker().nanoTime();
    oldestFirst.addLast(connection);
    if (!expiry.isSet()) {
      expiry.expireIn(timeoutNanos);
    }
  }

  /** Takes the newest connection, which the upstream may have closed meanwhile. */
  @Nullable Connection poll() {
    return oldestFirst.pollLast();
  }

  void close() {
    expiry.cancel();
    oldestFirst.forEach(Connection::close);
    oldestFirst.clear();
  }

  private void closeExpired() {
    long now = loop.ticker().nanoTime();
    for (Connection oldest; (oldest = oldestFirst.peekFirst()) != null; ) {
      long left = timeoutNanos - (now - oldest.idleSince);
      if (left > 0) {
        expiry.expireIn(left);
        return;
      }
      oldestFirst.removeFirst().close();
    }
  }
}
