package io.evenkeel.netty.connection.internal.http;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.upstream.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;

/**
 * The upstream's side of one attempt. It ends with exactly one of {@link #release}, {@link #abort}
 * and {@link #tunnel}, after which the listener hears nothing.
 */
public interface UpstreamEdge {
  /** What the upstream does. Heads come without their hop-by-hop fields. */
  interface Listener {
    void onInterim(HttpResponse head);

    void onHead(HttpResponse head, boolean hasBody);

    void onContent(HttpContent content);

    /** The upstream accepted the upgrade that the request offered. */
    void onUpgrade(HttpResponse head);

    /** No more is at hand, so what was passed on should be flushed. */
    void onReadComplete();

    void onWritable();

    /** {@code CONNECTION_LOST} means that not one byte of a response came. */
    void onFailure(ProxyError error);
  }

  /** The connection's edge: a new stream of HTTP/2, or else the HTTP/1 codec, made on first use. */
  static UpstreamEdge on(Connection connection) {
    if (connection.codec() instanceof Http1Upstream edge) {
      return edge;
    }
    Http2ClientConnection trunk = connection.channel().pipeline().get(Http2ClientConnection.class);
    return trunk != null ? new Http2Upstream(connection, trunk) : Http1Upstream.install(connection);
  }

  /** Whether the upstream keeps up with the request. */
  boolean isWritable();

  /**
   * On the timer's expiry: restarts it, and returns true, if the upstream is still taking bytes.
   */
  boolean extendIfMoving(Deadline timer);

  /** Asked once after a failure: whether another exchange has already reported the same one. */
  default boolean isFailureKnown() {
    return false;
  }

  /** Writes the head, and leaves it unchanged for another attempt. */
  void sendHead(HttpRequest head, Listener listener);

  void sendContent(HttpContent content);

  void flush();

  /** Pauses or resumes the response. */
  void setReading(boolean reading);

  /** Whether the upstream, having answered, may still take the rest of the request. */
  boolean staysOpen();

  /**
   * Both messages are whole. What is unsent still goes, and the connection is kept if it can serve
   * again.
   */
  void release();

  void abort();

  /** Gives the connection to a relay's leg, and returns the bytes that followed the 101. */
  ByteBuf tunnel(ChannelHandler leg);
}
