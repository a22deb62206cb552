package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** An open connection to a member. Whoever holds it must keep or close it, on its event loop. */
public final class Connection {
  /** Where it goes back to; null if it is for one use only. */
  private final @Nullable ConnectionPool shelf;

  private final Upstream upstream;
  private final Channel channel;
  private boolean waited;
  private @Nullable Object codec;
  long idleSince;

  /** A connection for one use only. */
  public Connection(Upstream upstream, Channel channel) {
    this.shelf = null;
    this.upstream = upstream;
    this.channel = channel;
  }

  Connection(ConnectionPool shelf, Channel channel, boolean waited) {
    this.shelf = shelf;
    this.upstream = shelf.upstream;
    this.channel = channel;
    this.waited = waited;
  }

  public Channel channel() {
    return channel;
  }

  public Upstream upstream() {
    return upstream;
  }

  /** Whether it has lain unused, so that the upstream may have closed it in good faith. */
  public boolean mayBeStale() {
    return waited;
  }

  /** What the upstream said before anyone listened. The caller releases it. */
  public ByteBuf takeGreeting() {
    return Greeting.take(channel);
  }

  /** What a protocol left here for its next use of the connection. */
  public @Nullable Object codec() {
    return codec;
  }

  public void setCodec(Object codec) {
    this.codec = codec;
  }

  /** Offers it for another request. Its handlers must close it if anything arrives meanwhile. */
  public void keep() {
    waited = true;
    if (shelf == null) {
      close();
    } else {
      shelf.keep(this);
    }
  }

  /** Call once a stream has been opened on it. */
  public void used() {
    if (shelf == null) {
      Http2ClientConnection.of(channel).retire();
    }
  }

  public void close() {
    channel.close();
  }

  /** Lets go of it unused. Others may be sharing it. */
  void giveUp() {
    if (shelf == null || channel.pipeline().get(Http2ClientConnection.class) == null) {
      close();
    }
  }
}
