package io.evenkeel.netty.internal.stream;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;

/**
 * The proxy's end of one request and its response: what is the same toward a client and toward an
 * upstream. Call every method on the channel's event loop, where the listener is called too.
 *
 * <p>The owner ends a stream with {@link #finish} or {@link #reset}, unless the listener hears
 * {@code onEnd} first. It must not use the object after that, because HTTP/1 reuses it.
 *
 * <p>The only {@code Connection} header that a final head may have when it is sent is {@code
 * close}. It makes the connection take no further requests, in every protocol.
 */
public interface Stream {
  /** What the peer does. */
  interface Listener {
    /** The next piece of the body, which the listener releases. The last has the trailers. */
    default void onContent(HttpContent content) {
      content.release();
    }

    /** No more input is at hand, so what was passed on should be flushed. */
    default void onReadComplete() {}

    /** The peer has taken output, so {@link #isWritable} may have become true. */
    default void onWritable() {}

    /** The time given to {@link #setTimeout} has passed, and the peer is taking no output. */
    default void onTimeout() {}

    /** The stream is over. Nothing follows. */
    void onEnd(Cause cause);
  }

  /** The connection, which other streams may share. */
  Channel channel();

  /** Writes and releases the next piece of the body. The last one ends the message. */
  void sendContent(HttpContent content);

  /** Sends what was written, by the end of the event loop's turn. */
  void flush();

  /** Whether the peer keeps up. If not, the owner should pause whatever it is passing on. */
  boolean isWritable();

  /** Pauses or resumes the peer's body. What is already on its way may still be delivered. */
  void setReading(boolean reading);

  /** Starts the timeout again. This is cheap enough to call for each piece of a body. */
  void setTimeout(long nanos);

  void clearTimeout();

  /**
   * How long ago the peer last took output that was waiting for it, or {@link Long#MAX_VALUE} if
   * that is unknown. It may take a system call, so ask only when the work looks stalled.
   */
  long nanosSinceProgress();

  /**
   * Says that the owner has written its whole message and wants no more. What is unsent still goes.
   */
  void finish();

  /** Abandons the stream in a way that the peer cannot take for a whole message. */
  void reset();

  /**
   * After a 101, replaces the HTTP codec by a relay's leg, which then gets the bytes that followed.
   * That ends the stream. Only a protocol that offers upgrades is ever asked.
   *
   * @return false, having changed nothing, if the connection is gone or some of those bytes are
   *     lost
   */
  default boolean upgrade(ChannelHandler leg) {
    return false;
  }
}
