package io.evenkeel.netty.internal.upstream;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP/2 connections to one upstream. Requests that find no connection with room for a stream
 * share one dial, and more dials follow if that connection cannot take them all. Confined to one
 * event loop.
 */
final class Http2ConnectionPool {
  private static final int MOST_DIALS = 16;

  private final EventLoop loop;
  private final Supplier<io.netty.util.concurrent.Future<Channel>> dialer;
  private final Predicate<Channel> outdated;
  private final List<Http2ClientConnection> open = new ArrayList<>();
  private final ArrayDeque<Promise<Channel>> waiting = new ArrayDeque<>();

  /** How many dials are scheduled or under way. */
  private int dials;

  private boolean hasSeenTomcat;

  /** A closed pool still serves the requests that wait, but retires each new connection. */
  private boolean closed;

  Http2ConnectionPool(
      EventLoop loop,
      Supplier<io.netty.util.concurrent.Future<Channel>> dialer,
      Predicate<Channel> outdated) {
    this.loop = loop;
    this.dialer = dialer;
    this.outdated = outdated;
  }

  @Nullable Channel withRoom() {
    for (int index = 0; index < open.size(); index++) {
      Http2ClientConnection connection = open.get(index);
      Channel channel = connection.channel();
      hasSeenTomcat |= connection.isToTomcat();
      if (connection.isRetired() || outdated.test(channel)) {
        open.remove(index--).retire();
      } else if (connection.hasRoom()) {
        return channel;
      }
    }
    return null;
  }

  /**
   * Completes with a channel that has room for a stream. The listener must open its stream at once,
   * or the room is given to the next request too.
   */
  io.netty.util.concurrent.Future<Channel> awaitRoom() {
    Promise<Channel> room = loop.newPromise();
    waiting.add(room);
    dialUpTo(1);
    return room;
  }

  /** Retires the connections, each of which closes once its open streams finish. */
  void close() {
    closed = true;
    open.forEach(Http2ClientConnection::retire);
    open.clear();
  }

  private void dialUpTo(int wanted) {
    for (; dials < wanted; dials++) {
      loop.execute(this::dial); // later, so that the caller can add its listener first
    }
  }

  private void dial() {
    io.netty.util.concurrent.Future<Channel> dial = dialer.get();
    dial.addListener(
        done -> {
          Http2ClientConnection connection =
              dial.isSuccess() ? Http2ClientConnection.find(dial.getNow()) : null;
          if (connection != null && connection.hasRoom()) {
            serve(connection);
          } else {
            Optional.ofNullable(connection).ifPresent(Http2ClientConnection::retire);
            fail(requireNonNullElse(dial.cause(), new IOException("the upstream went away")));
          }
        });
  }

  private void serve(Http2ClientConnection connection) {
    if (hasSeenTomcat || open.stream().anyMatch(Http2ClientConnection::isToTomcat)) {
      connection.presumeTomcat();
    }
    open.add(connection);
    int served = 0;
    while (!waiting.isEmpty() && connection.hasRoom()) {
      served += waiting.remove().trySuccess(connection.channel()) ? 1 : 0;
    }
    waiting.removeIf(Promise::isDone);
    dials--;
    if (closed) {
      close();
    }
    if (!waiting.isEmpty()) {
      // Expect each further connection to take as many as this one did.
      dialUpTo(Math.min(MOST_DIALS, 1 + (waiting.size() - 1) / Math.max(1, served)));
    }
  }

  /** The requests fail with the last dial that could have served them. */
  private void fail(Throwable cause) {
    if (--dials > 0) {
      return;
    }
    List<Promise<Channel>> failed = List.copyOf(waiting);
    waiting.clear();
    failed.forEach(room -> room.tryFailure(cause));
  }
}
