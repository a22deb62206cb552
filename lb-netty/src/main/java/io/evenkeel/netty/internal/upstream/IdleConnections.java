package io.evenkeel.netty.internal.upstream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The idle HTTP/1 connections to one upstream. The newest is reused first, so that surplus ones
 * reach their timeout. Confined to one event loop.
 *
 * <p>A request that crosses the upstream's close is lost, and a POST cannot be sent again. So no
 * connection is reused near the age at which the upstream has said that it closes them, or was last
 * seen to. Such a connection stays open all the same, to show whether that age is still right.
 */
final class IdleConnections {
  /** Covers the round trip, and a pause on either side. */
  private static final long MARGIN = SECONDS.toNanos(1);

  /** A close that comes sooner than this was not for idleness. */
  private static final long SHORTEST_TIMEOUT = MILLISECONDS.toNanos(900);

  private static final long UNKNOWN = Long.MAX_VALUE;

  private final EventLoop loop;
  final long timeoutNanos;
  private final Deadline expiry;
  private final ArrayDeque<Connection> oldestFirst = new ArrayDeque<>();

  /** How long the last connection that the upstream closed had been idle. */
  private long closedAfterNanos = UNKNOWN;

  IdleConnections(EventLoop loop, long timeoutNanos) {
    this.loop = loop;
    this.timeoutNanos = timeoutNanos;
    this.expiry = new Deadline(loop, this::closeExpired);
  }

  void add(Connection connection) {
    connection.idleSince = loop.ticker().nanoTime();
    connection.idleIn = this;
    oldestFirst.addLast(connection);
    if (!expiry.isSet()) {
      expiry.expireIn(timeoutNanos);
    }
  }

  /** Takes the newest connection, unless it is too old. It may have been closed meanwhile. */
  @Nullable Connection poll() {
    Connection newest = oldestFirst.peekLast();
    if (newest == null) {
      return null;
    }
    if (newest.channel().isActive() && isTooOld(newest)) {
      return null;
    }
    newest.idleIn = null;
    return oldestFirst.removeLast();
  }

  boolean hasOpenConnection() {
    return oldestFirst.stream().anyMatch(connection -> connection.channel().isActive());
  }

  private boolean isTooOld(Connection connection) {
    long limit = Math.min(connection.keepAliveNanos(), closedAfterNanos);
    if (limit == UNKNOWN) {
      return false;
    }
    long age = age(connection);
    if (age - MARGIN > closedAfterNanos) {
      closedAfterNanos = UNKNOWN; // that close had another reason, such as a restart
      return isTooOld(connection);
    }
    return age >= limit - Math.min(MARGIN, limit / 2);
  }

  /** The upstream has closed a connection that was idle here. */
  void onClosed(Connection connection) {
    long age = age(connection);
    if (age >= SHORTEST_TIMEOUT) {
      closedAfterNanos = age;
    }
  }

  private long age(Connection connection) {
    return loop.ticker().nanoTime() - connection.idleSince;
  }

  void close() {
    expiry.cancel();
    oldestFirst.forEach(Connection::close);
    oldestFirst.clear();
  }

  private void closeExpired() {
    for (Connection oldest; (oldest = oldestFirst.peekFirst()) != null; ) {
      long left = timeoutNanos - age(oldest);
      if (left > 0) {
        expiry.expireIn(left);
        return;
      }
      if (oldest.channel().isActive()) {
        closedAfterNanos = UNKNOWN;
      }
      oldestFirst.removeFirst().close();
    }
  }
}
