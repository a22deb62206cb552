package io.evenkeel.netty.http.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.http2.HeaderConversion;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.upstream.Connection;
import io.evenkeel.netty.internal.upstream.Placement;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * The upstream's half of an exchange: sends the request where its placement says, and sends it
 * again where that is safe. A retry may reach the placement's owner before the call that began it
 * returns.
 */
final class Attempts {
  private final ClientEdge client;
  private final Upload upload;
  private @Nullable Placement placement;
  private @Nullable RetryRules retry;
  private @Nullable UpstreamEdge edge;
  private boolean connectionMayBeStale;

  Attempts(ClientEdge client, Upload upload) {
    this.client = client;
    this.upload = upload;
  }

  void start(Placement placement, RetryRules retry, HttpRequest head) {
    this.placement = placement;
    this.retry = retry;
    boolean http2 = placement.settings().dialer().speaksHttp2();
    upload.holdForRetry(http2);
    if (http2) {
      placement.setHeadSize(HeaderConversion.sizeOf(head));
    }
    placement.start(retry);
  }

  /** Writes the head and what has come of the body, without flushing. */
  void send(Connection connection, HttpRequest head, UpstreamEdge.Listener listener) {
    connectionMayBeStale = connection.mayBeStale();
    UpstreamEdge next = UpstreamEdge.on(connection);
    edge = next;
    next.sendHead(head, listener);
    upload.catchUp(next);
  }

  /** Null before the first attempt has its connection, between attempts, and at the end. */
  @Nullable UpstreamEdge edge() {
    return edge;
  }

  @Nullable Lease lease() {
    return placement == null ? null : placement.lease();
  }

  Placement placement() {
    return requireNonNull(placement);
  }

  // Trying again. Each of these changes nothing if it returns false.

  boolean retryStatus(int status, Outcome outcome) {
    return requireNonNull(retry).retriesStatus(status) && retryOnBudget(outcome);
  }

  boolean retryTimeout() {
    return requireNonNull(retry).retriesTimeout() && retryOnBudget(Outcome.TIMEOUT);
  }

  boolean retryFailure(ProxyError error, Outcome outcome) {
    if (error == ProxyError.NOT_PROCESSED && upload.isHeld()) {
      leave();
      placement().retryAnywhere();
      return true;
    }
    if (error != ProxyError.CONNECTION_LOST || !upload.isRepeatable()) {
      return false;
    }
    leave();
    if (connectionMayBeStale) {
      placement().retryStale();
    } else {
      placement().retryElsewhere(outcome, error);
    }
    return true;
  }

  /** What the edge's failure says of the upstream. Ask once. */
  Outcome blameFor(ProxyError error) {
    boolean blameless =
        (error == ProxyError.CONNECTION_LOST && connectionMayBeStale)
            || error == ProxyError.NOT_PROCESSED
            || error == ProxyError.STREAM_CANCELLED
            || placement().isAlone()
            || requireNonNull(edge).isFailureKnown();
    return blameless ? Outcome.CANCELLED : Outcome.FAILURE;
  }

  private boolean retryOnBudget(Outcome outcome) {
    return upload.isRepeatable() && placement().retryOnBudget(outcome, this::leave);
  }

  /** The waits for a lease and a connection have timeouts of their own. */
  private void leave() {
    abortEdge();
    client.timer().clear();
  }

  // Letting go.

  /** Both messages are whole, so the connection may serve again. */
  void releaseEdge() {
    UpstreamEdge last = edge;
    if (last != null) {
      edge = null;
      last.release();
    }
  }

  /** Leaves the edge and the placement to a tunnel, which has taken them. */
  void disown() {
    edge = null;
    placement = null;
  }

  void end(Outcome outcome) {
    abortEdge();
    if (placement != null) {
      placement.finish(outcome);
    }
  }

  private void abortEdge() {
    UpstreamEdge last = edge;
    if (last != null) {
      edge = null;
      last.abort();
    }
  }
}
