package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;

/** One backend's connection pools on one event loop, one for each member. Confined to that loop. */
final class ConnectionPools {
  final SocketDialer dialer;
  private final PoolBackend backend;
  private final EventLoop loop;
  private final Map<Upstream, ConnectionPool> pools = new HashMap<>();
  private boolean closed;

  ConnectionPools(PoolBackend backend, SocketDialer dialer, EventLoop loop) {
    this.backend = backend;
    this.dialer = dialer;
    this.loop = loop;
  }

  /**
   * Returns the member's connection pool. The member is checked on each call, because the loop
   * learns of a state change only later, and of a new host name never. A member that gets no
   * traffic is given a closed pool.
   */
  ConnectionPool of(Member member) {
    ConnectionPool known = pools.get(member.upstream());
    if (known != null && known.isCurrent()) {
      return known;
    }
    if (known != null) {
      discard(member);
    }
    ConnectionPool pool = new ConnectionPool(backend, dialer, loop, member);
    if (closed || !pool.isCurrent()) {
      pool.close();
      return pool;
    }
    pools.put(member.upstream(), pool);
    if (known != null) {
      pool.warmUp();
    }
    return pool;
  }

  /** Updates the member's connection pool to suit the member's current state. */
  void follow(Member member) {
    if (member.state() == MemberState.UNHEALTHY) {
      discard(member);
    } else if (pools.containsKey(member.upstream()) || !backend.settings().warmLoops().isEmpty()) {
      of(member).warmUp();
    }
  }

  private void discard(Member member) {
    ConnectionPool pool = pools.remove(member.upstream());
    if (pool != null) {
      pool.close();
    }
  }

  void close() {
    closed = true;
    pools.values().forEach(ConnectionPool::close);
    pools.clear();
  }
}
