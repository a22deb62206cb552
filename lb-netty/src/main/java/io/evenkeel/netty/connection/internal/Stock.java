package io.evenkeel.netty.connection.internal;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.ClientEnds;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One backend's unused connections on one event loop, to which it is confined. */
final class Stock {
  final SocketDialer dialer;
  private final PoolBackend backend;
  private final EventLoop loop;
  private final Map<Upstream, IdleConnections> idle = new HashMap<>();
  private final Map<Upstream, WarmConnections> warm = new HashMap<>();
  private final Map<Upstream, Trunks> trunks = new HashMap<>();

  /** The name under which each discovered upstream's connections were verified. */
  private final Map<Upstream, String> names = new HashMap<>();

  private boolean closed;

  Stock(PoolBackend backend, SocketDialer dialer, EventLoop loop) {
    this.backend = backend;
    this.dialer = dialer;
    this.loop = loop;
  }

  /** An open connection to the member, if one is at hand. A relay gets only one never used. */
  @Nullable Connection take(Member member, boolean forRelay) {
    Upstream upstream = member.upstream();
    followName(member);
    if (dialer.speaksHttp2()) {
      Trunks shared = trunks.get(upstream);
      Channel channel = shared == null ? null : shared.withRoom();
      return channel == null ? null : new Connection(this, member, channel, true);
    }
    for (Connection next; (next = poll(member, forRelay)) != null; ) {
      if (next.channel().isActive() && !dialer.isOutdated(upstream, next.channel())) {
        return next;
      }
      next.close();
    }
    return null;
  }

  /** Gets a channel where none is at hand. Pass it to {@link #adopt} as the result completes. */
  io.netty.util.concurrent.Future<Channel> open(Member member, Channel client, boolean alone) {
    if (dialer.speaksHttp2() && !getsTraffic(member)) {
      loop.execute(() -> follow(member)); // the caller may give up, and never adopt the connection
    }

    return dialer.speaksHttp2() && !dialer.namesClient() && !alone
        ? trunks.computeIfAbsent(member.upstream(), key -> newTrunks(member)).awaitRoom()
        : dial(member, dialer.namesClient() ? ClientEnds.of(client) : null);
  }

  private io.netty.util.concurrent.Future<Channel> dial(
      Member member, @Nullable ClientEnds client) {
    return backend.traffic.watch(member, dialer.dial(loop, member.upstream(), client));
  }

  Connection adopt(Member member, Channel channel, boolean alone) {
    if (dialer.speaksHttp2() && !getsTraffic(member)) {
      loop.execute(() -> follow(member)); // it left before this connection could be told
    }
    return dialer.namesClient() || alone
        ? new Connection(member.upstream(), channel)
        : new Connection(this, member, channel, false);
  }

  /** A connection made for one name never serves another, though the address be the same. */
  private void followName(Member member) {
    Upstream upstream = member.upstream();
    String name = nameOf(upstream);
    if (!name.isEmpty() && !name.equals(names.getOrDefault(upstream, name))) {
      Optional.ofNullable(idle.remove(upstream)).ifPresent(IdleConnections::close);
      Optional.ofNullable(trunks.remove(upstream)).ifPresent(Trunks::close);
      Optional.ofNullable(warm.remove(upstream)).ifPresent(WarmConnections::close);
      loop.execute(() -> follow(member));
    }
    if (!name.isEmpty() && getsTraffic(member)) {
      names.put(upstream, name);
    } else if (!names.isEmpty()) {
      names.remove(upstream);
    }
  }

  private static String nameOf(Upstream upstream) {
    Map<String, String> labels = upstream.labels();
    return labels.isEmpty() ? "" : labels.getOrDefault(Upstream.HOST_NAME, "");
  }

  private Trunks newTrunks(Member member) {
    return new Trunks(
        loop, () -> warmOrNew(member), channel -> dialer.isOutdated(member.upstream(), channel));
  }

  private io.netty.util.concurrent.Future<Channel> warmOrNew(Member member) {
    WarmConnections spare = warm.get(member.upstream());
    for (Channel next; spare != null && (next = spare.poll(false)) != null; ) {
      if (next.isActive() && Trunk.of(next).hasRoom()) {
        return loop.newSucceededFuture(next);
      }
      next.close();
    }
    return dial(member, null);
  }

  private @Nullable Connection poll(Member member, boolean forRelay) {
    IdleConnections used = forRelay ? null : idle.get(member.upstream());
    Connection connection = used == null ? null : used.poll();
    if (connection != null) {
      return connection;
    }
    WarmConnections spare = warm.get(member.upstream());
    Channel channel = spare == null ? null : spare.poll(forRelay);
    return channel == null ? null : new Connection(this, member, channel, true);
  }

  void keep(Connection connection, Member member) {
    long idleNanos = backend.settings().idleNanos();
    if (idleNanos == 0
        || !getsTraffic(member)
        || !nameOf(connection.upstream()).equals(nameOf(member.upstream()))) {
      connection.close();
      return;
    }
    IdleConnections kept = idle.get(member.upstream());
    if (kept == null || kept.timeoutNanos != idleNanos) {
      IdleConnections before = kept;
      kept = new IdleConnections(loop, idleNanos);
      idle.put(member.upstream(), kept);
      if (before != null) {
        before.close();
      }
    }
    kept.add(connection);
  }

  /** Brings the connections in line with the member's state as it is now. */
  void follow(Member member) {
    followName(member);
    Upstream upstream = member.upstream();
    MemberState state = member.state();
    if (!getsTraffic(member) || state == MemberState.UNHEALTHY) {
      Optional.ofNullable(idle.remove(upstream)).ifPresent(IdleConnections::close);
      Optional.ofNullable(trunks.remove(upstream)).ifPresent(Trunks::close);
    }
    int share =
        dialer == backend.settings().dialer() ? backend.settings().warmShare(loop, upstream) : 0;
    boolean wanted = state == MemberState.AVAILABLE || state == MemberState.UNCHECKED;
    if (share == 0 || !wanted || !getsTraffic(member)) {
      Optional.ofNullable(warm.remove(upstream)).ifPresent(WarmConnections::close);
    } else {
      warm.computeIfAbsent(
              upstream, key -> new WarmConnections(loop, () -> dial(member, null), key))
          .fillTo(share);
    }
  }

  void close() {
    closed = true;
    idle.values().forEach(IdleConnections::close);
    idle.clear();
    trunks.values().forEach(Trunks::close);
    trunks.clear();
    warm.values().forEach(WarmConnections::close);
    warm.clear();
  }

  private boolean getsTraffic(Member member) {
    MemberState state = member.state();
    return !closed
        && !backend.isClosed()
        && state != MemberState.ABSENT
        && state != MemberState.DRAINING
        && state != MemberState.DISABLED;
  }
}
