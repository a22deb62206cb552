package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.http1.Http1ClientConnection;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open connection to an upstream, as one attempt or probe gets it. Confined to its event loop.
 */
public final class Connection {
  /** What a failure of the connection may be owed to. NEW leads to USED, for HTTP/1. */
  enum History {
    NEW,
    /** It has been idle or shared, so the upstream may have closed it in good faith. */
    USED,
    /** It was opened for one head that the upstream may find too large. */
    FOR_LARGE_HEAD,

    /** It speaks HTTP/1.1, for a WebSocket, to an upstream that may know only HTTP/2. */
    FOR_WEBSOCKET
  }

  /** Whether it is for one use only, or else belongs to a pool. */
  private final boolean singleUse;

  private final Upstream upstream;
  private final Channel channel;
  private final @Nullable Http2ClientConnection http2;
  private @Nullable Http1ClientConnection http1;
  private History history;

  /** What takes it back once it is idle again. Null if it is then closed. */
  private @Nullable Consumer<Connection> keeper;

  /** Where it is idle, and since when. Set by {@link IdleConnections}. */
  @Nullable IdleConnections idleIn;

  long idleSince;

  /** A new connection for one use only. */
  public Connection(Upstream upstream, Channel channel) {
    this(null, upstream, channel, History.NEW);
  }

  Connection(@Nullable ConnectionPool pool, Upstream upstream, Channel channel, History history) {
    this.singleUse = pool == null;
    this.keeper = pool == null ? null : pool::keep;
    this.upstream = upstream;
    this.channel = channel;
    this.http2 = Http2ClientConnection.find(channel);
    this.history = history;
  }

  public Channel channel() {
    return channel;
  }

  /** What the upstream said before anyone listened. The caller releases it. */
  public ByteBuf takeGreeting() {
    return Greeting.take(channel);
  }

  boolean takesHeadOf(long bytes) {
    return http2 == null || http2.takesHeadOf(bytes);
  }

  /**
   * Opens a stream in the connection's protocol, and writes the request's head without flushing.
   */
  public ClientStream send(HttpRequest head, Budget budget, ClientStream.Listener listener) {
    ClientStream stream;
    if (http2 != null) {
      stream = http2.newStream(upstream, budget);
    } else {
      if (http1 == null) {
        http1 = Http1ClientConnection.install(channel, upstream, budget, this::onIdle);
        channel.closeFuture().addListener(closed -> onClosed());
      }
      stream = http1.newStream(budget);
    }
    stream.sendHead(head, listener);
    if (http2 != null && singleUse) {
      http2.retire();
    }
    return stream;
  }

  /** Refines the cause that a stream reported, by what is known of the connection. Ask once. */
  Cause explain(Cause cause) {
    if (cause != Cause.CONNECTION_LOST && cause != Cause.INCOMPLETE && cause != Cause.MALFORMED) {
      return cause;
    }
    if (history == History.USED && cause == Cause.CONNECTION_LOST) {
      return Cause.STALE_CONNECTION;
    }
    if (history == History.FOR_WEBSOCKET) {
      return Cause.UPGRADE_FAILED;
    }
    if (history == History.FOR_LARGE_HEAD) {
      return Cause.HEAD_TOO_LARGE;
    }
    return http2 == null || http2.reportFailure() ? cause : Cause.LOSS_ALREADY_REPORTED;
  }

  /** From now on the connection returns to this client's pin, and never to the pool. */
  void pinTo(PinnedConnection pin, ConnectionPool pool) {
    keeper = idle -> pin.keep(pool, idle);
  }

  /**
   * How long the upstream has said that it keeps the connection idle, or {@link Long#MAX_VALUE}.
   */
  long keepAliveNanos() {
    return http1 == null ? Long.MAX_VALUE : http1.keepAliveNanos();
  }

  private void onIdle() {
    history = History.USED;
    if (keeper == null || keepAliveNanos() == 0) {
      close();
    } else {
      keeper.accept(this);
    }
  }

  private void onClosed() {
    if (idleIn != null) {
      idleIn.onClosed(this);
    }
  }

  void close() {
    idleIn = null;
    channel.close();
  }

  /** Lets go of it unused. A pooled HTTP/2 connection stays open, since others share it. */
  void abandon() {
    if (singleUse || http2 == null) {
      close();
    }
  }
}
