package io.evenkeel.netty.internal.upstream;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Future;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The idle, warm and shared HTTP/2 connections to one member under one host name. A connection
 * returns only to the pool that dialled it, so it never serves another name, or a later member at
 * the same address. A closed pool still dials, but keeps no connection. Confined to one event loop.
 */
final class ConnectionPool {
  /**
   * The member's upstream when this pool was made. It has the host name that all the connections
   * are for.
   */
  final Upstream upstream;

  private final PoolBackend backend;
  private final SocketDialer dialer;
  private final EventLoop loop;
  private final Member member;
  private final String name;
  private final @Nullable Http2ConnectionPool http2;
  private @Nullable IdleConnections idle;
  private @Nullable WarmConnections warm;
  private boolean closed;

  ConnectionPool(PoolBackend backend, SocketDialer dialer, EventLoop loop, Member member) {
    this.backend = backend;
    this.dialer = dialer;
    this.loop = loop;
    this.member = member;
    this.upstream = member.upstream();
    this.name = nameOf(upstream);
    this.http2 =
        dialer.speaksHttp2() && !dialer.sendsProxyHeader()
            ? new Http2ConnectionPool(loop, this::warmOrNew, this::isOutdated)
            : null;
  }

  /** Whether the pool is open, and its member still gets traffic under the same host name. */
  boolean isCurrent() {
    MemberState state = member.state();
    return !closed
        && !backend.isClosed()
        && state != MemberState.ABSENT
        && state != MemberState.DRAINING
        && state != MemberState.DISABLED
        && name.equals(nameOf(member.upstream()));
  }

  private static String nameOf(Upstream upstream) {
    Map<String, String> labels = upstream.labels();
    return labels.isEmpty() ? "" : labels.getOrDefault(Upstream.HOST_NAME, "");
  }

  /**
   * Takes an open connection, or returns null if none is ready. A relay gets only one that has
   * never been used.
   */
  @Nullable Connection take(boolean forRelay) {
    if (http2 != null) {
      Channel channel = http2.withRoom();
      return channel == null
          ? null
          : new Connection(this, upstream, channel, Connection.History.USED);
    }
    Connection used = forRelay || idle == null ? null : takeUsable(idle);
    return used != null ? used : takeWarm(forRelay);
  }

  @Nullable Connection takeUsable(IdleConnections from) {
    for (Connection next; (next = from.poll()) != null; ) {
      if (isUsable(next.channel())) {
        return next;
      }
      next.close();
    }
    return null;
  }

  private @Nullable Connection takeWarm(boolean forRelay) {
    for (Channel next; warm != null && (next = warm.poll(forRelay)) != null; ) {
      if (isUsable(next)) {
        return new Connection(this, upstream, next, Connection.History.USED);
      }
      next.close();
    }
    return null;
  }

  private boolean isUsable(Channel channel) {
    return channel.isActive() && !isOutdated(channel);
  }

  /**
   * Gets a channel when {@link #take} has none. Pass it to {@link #adopt} in a listener of the
   * result.
   */
  Future<Channel> open(Caller caller, Connection.History purpose) {
    if (purpose == Connection.History.FOR_WEBSOCKET) {
      return backend.traffic.watch(member, dialer.dialHttp1(loop, upstream, caller));
    }
    return http2 != null && purpose == Connection.History.NEW ? http2.awaitRoom() : dial(caller);
  }

  Connection adopt(Channel channel, Connection.History purpose) {
    boolean pooled = purpose == Connection.History.NEW && !dialer.sendsProxyHeader();
    return new Connection(pooled ? this : null, upstream, channel, purpose);
  }

  private Future<Channel> warmOrNew() {
    for (Channel next; warm != null && (next = warm.poll(false)) != null; ) {
      if (next.isActive()) {
        Http2ClientConnection connection = requireNonNull(Http2ClientConnection.find(next));
        if (connection.hasRoom() && !isOutdated(next)) {
          return loop.newSucceededFuture(next);
        }
        connection.retire();
      }
    }
    return dial(Caller.PROXY);
  }

  private Future<Channel> dial(Caller caller) {
    return backend.traffic.watch(member, dialer.dial(loop, upstream, caller));
  }

  private boolean isOutdated(Channel channel) {
    return dialer.isOutdated(upstream, channel);
  }

  void keep(Connection connection) {
    long idleNanos = backend.settings().idleNanos();
    if (idleNanos == 0 || !isCurrent()) {
      connection.close();
      return;
    }
    IdleConnections kept = idle;
    if (kept == null || kept.timeoutNanos != idleNanos) {
      closeIdle();
      kept = new IdleConnections(loop, idleNanos);
      idle = kept;
    }
    kept.add(connection);
  }

  /** Opens or closes warm connections, until there are as many as the member should have now. */
  void warmUp() {
    BackendSettings settings = backend.settings();
    MemberState state = member.state();
    boolean wanted =
        !closed
            && dialer == settings.dialer()
            && (state == MemberState.AVAILABLE || state == MemberState.UNCHECKED);
    int share = wanted ? settings.warmShare(loop, member.upstream()) : 0;
    if (share == 0) {
      closeWarm();
      return;
    }
    if (warm == null) {
      warm = new WarmConnections(loop, () -> dial(Caller.PROXY), upstream);
    }
    warm.fillTo(share);
  }

  /**
   * Closes the idle and warm connections. HTTP/2 connections close once their open streams finish.
   */
  void close() {
    closed = true;
    closeIdle();
    closeWarm();
    if (http2 != null) {
      http2.close();
    }
  }

  private void closeIdle() {
    if (idle != null) {
      idle.close();
      idle = null;
    }
  }

  private void closeWarm() {
    if (warm != null) {
      warm.close();
      warm = null;
    }
  }
}
