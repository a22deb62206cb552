package io.evenkeel.netty.internal.upstream;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.LeaseRequest;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AttributeKey;
import java.net.InetAddress;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The upstream connection on which one client has logged in. NTLM and Negotiate authenticate a
 * connection, so all steps of a login must share one, and it must never serve anyone else. Confined
 * to the client's event loop.
 */
public final class PinnedConnection {
  private static final AttributeKey<Map<Key, PinnedConnection>> PINS =
      AttributeKey.valueOf(PinnedConnection.class, "pins");

  /** A login must be able to finish, even if the backend keeps no idle connections. */
  private static final long LEAST_IDLE = SECONDS.toNanos(4);

  /** For each client connection. A proxy in front may bring any number of users on one. */
  private static final int MOST_PINS = 16;

  private record Key(PoolBackend backend, @Nullable InetAddress user) {}

  private final Channel client;
  private final IdleConnections idle;

  /** The pool that dialled the connection. Null until there has been one. */
  private @Nullable ConnectionPool origin;

  private boolean dropped;

  private PinnedConnection(Channel client, long idleNanos) {
    this.client = client;
    this.idle = new IdleConnections(client.eventLoop(), Math.max(idleNanos, LEAST_IDLE));
  }

  /** Returns null unless this request logs in, or an earlier one of the same client has. */
  public static @Nullable PinnedConnection of(
      Channel client, @Nullable InetAddress user, PoolBackend backend, HttpHeaders request) {
    if (!logsIn(request)) {
      return client.hasAttr(PINS) ? client.attr(PINS).get().get(new Key(backend, user)) : null;
    }
    Map<Key, PinnedConnection> pins = pinsOf(client);
    PinnedConnection pin =
        pins.computeIfAbsent(
            new Key(backend, user),
            key -> new PinnedConnection(client, backend.settings().idleNanos()));
    if (pins.size() > MOST_PINS) {
      Iterator<PinnedConnection> eldest = pins.values().iterator();
      eldest.next().drop();
      eldest.remove();
    }
    return pin;
  }

  /** The least recently used comes first. */
  private static Map<Key, PinnedConnection> pinsOf(Channel client) {
    if (!client.hasAttr(PINS)) {
      Map<Key, PinnedConnection> pins = new LinkedHashMap<>(2, 1, true);
      client.attr(PINS).set(pins);
      client.closeFuture().addListener(closed -> pins.values().forEach(PinnedConnection::drop));
    }
    return client.attr(PINS).get();
  }

  static boolean logsIn(HttpHeaders request) {
    if (!request.contains(HttpHeaderNames.AUTHORIZATION)) {
      return false;
    }
    for (String credentials : request.getAll(HttpHeaderNames.AUTHORIZATION)) {
      if (hasScheme(credentials, "NTLM")
          || hasScheme(credentials, "Negotiate")
          || hasScheme(credentials, "Kerberos")) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasScheme(String credentials, String scheme) {
    return credentials.regionMatches(true, 0, scheme, 0, scheme.length());
  }

  /** Steers the request to the upstream that the connection leads to, as long as there is one. */
  public LeaseRequest steer(LeaseRequest request) {
    return origin != null && idle.hasOpenConnection()
        ? request.stickingTo(origin.upstream)
        : request;
  }

  /** Takes the connection, if it is idle and came from this pool. */
  @Nullable Connection take(ConnectionPool pool) {
    return pool == origin ? pool.takeUsable(idle) : null;
  }

  void keep(ConnectionPool pool, Connection connection) {
    if (dropped || !client.isOpen() || !pool.isCurrent()) {
      connection.close();
      return;
    }
    if (pool != origin) {
      idle.close();
      origin = pool;
    }
    idle.add(connection);
  }

  private void drop() {
    dropped = true;
    idle.close();
  }
}
