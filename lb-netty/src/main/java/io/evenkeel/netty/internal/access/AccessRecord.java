package io.evenkeel.netty.internal.access;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.message.ProxyError;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * Collects the facts of one exchange or connection, and at its end gives the listeners an immutable
 * copy. Confined to the client's event loop.
 */
public final class AccessRecord implements Recorder {
  private final String protocol;
  private final long startedAt = System.nanoTime();
  private @Nullable AccessListener listener;
  private @Nullable AccessListener observer;
  private @Nullable InetAddress client;
  private @Nullable String version;
  private @Nullable String method;
  private @Nullable String host;
  private @Nullable String target;
  private String route = AccessListeners.NO_ROUTE;
  private @Nullable String pool;
  private @Nullable Upstream upstream;
  private int attempts;
  private int hedges;
  private boolean hedgeWon;
  private int status;
  private long received;
  private long sent;
  private long connectNanos = -1;
  private long headNanos = -1;
  private @Nullable String failure;
  private LeaseRequest attributes = LeaseRequest.any();
  private boolean ended;

  /** The given listener is called unless {@link #routed} replaces it with a route's. */
  public AccessRecord(String protocol, @Nullable AccessListener listener) {
    this.protocol = protocol;
    this.listener = listener;
  }

  public AccessRecord from(@Nullable InetAddress client, @Nullable String host) {
    this.client = client;
    this.host = host;
    return this;
  }

  public AccessRecord withRequest(String method, String target, String version) {
    this.version = version;
    this.method = method;
    this.target = target;
    return this;
  }

  /** Adds a listener for this exchange alone. */
  public void addListener(AccessListener another) {
    observer = observer == null ? another : AccessListeners.both(observer, another);
  }

  @Override
  public void routed(String route, @Nullable AccessListener listener) {
    this.route = route;
    this.listener = listener;
  }

  @Override
  public void tried(String pool, @Nullable Upstream upstream, int attempts) {
    this.pool = pool;
    this.upstream = upstream;
    this.attempts = attempts;
  }

  @Override
  public void attributed(LeaseRequest all) {
    attributes = all;
  }

  @Override
  public void hedged() {
    hedges++;
  }

  @Override
  public void chose(boolean hedge) {
    hedgeWon = hedge;
  }

  @Override
  public void connected() {
    connectNanos = System.nanoTime() - startedAt;
  }

  @Override
  public void responded(int status) {
    this.status = status;
    headNanos = System.nanoTime() - startedAt;
  }

  @Override
  public void received(long bytes) {
    received += bytes;
  }

  @Override
  public void sent(long bytes) {
    sent += bytes;
  }

  @Override
  public void failed(@Nullable ProxyError error) {
    if (failure == null && error != null) {
      failure = error.word();
    }
  }

  @Override
  public void end() {
    if (ended) {
      return;
    }
    ended = true;
    Access access =
        new EndedAccess(
            protocol,
            client,
            version,
            method,
            host,
            target,
            route,
            pool,
            upstream,
            attempts,
            hedges,
            hedgeWon,
            status,
            received,
            sent,
            connectNanos,
            headNanos,
            System.nanoTime() - startedAt,
            failure,
            attributes);
    AccessListeners.tell(listener, access);
    AccessListeners.tell(observer, access);
  }
}
