package io.evenkeel.netty.internal.http2;

import static io.evenkeel.netty.internal.http2.OverheadCredit.SMALLEST_FREE_DATA;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;

/**
 * Joins the tiny pieces of one request's body, when a DATA frame for each would take the connection
 * past Tomcat's overhead limit. It holds about a hundred bytes at most, which the exchange's fixed
 * charge to the memory budget covers. Confined to the event loop.
 */
final class DataCoalescer {
  private static final long SHORT_WAIT = MILLISECONDS.toNanos(200);
  private static final long KNOWN_LENGTH_WAIT = SECONDS.toNanos(1);

  /** Well within the 20 s that Tomcat waits for a body's next byte. */
  private static final long TOMCAT_WAIT = SECONDS.toNanos(5);

  /** What is known of a request's body, and so how long a piece of it may wait. */
  enum Body {
    KNOWN_LENGTH,
    UNKNOWN_LENGTH,
    /** It is a gRPC call's, or the response has begun: the client may wait for a reply to each. */
    INTERACTIVE
  }

  private final Http2ClientConnection connection;
  private final Http2ClientStream stream;
  private final UpstreamLimits limits;
  private final Deadline timer;
  private final byte[] held = new byte[SMALLEST_FREE_DATA];
  private int size;

  DataCoalescer(Http2ClientConnection connection, Http2ClientStream stream) {
    this.connection = connection;
    this.stream = stream;
    this.limits = connection.limits();
    this.timer = new Deadline(connection.context().executor(), this::onWaitOver);
  }

  /** Whether such a piece may have to wait. */
  static boolean appliesTo(ByteBuf piece, Body body, UpstreamLimits limits) {
    return piece.readableBytes() < SMALLEST_FREE_DATA
        && (body != Body.INTERACTIVE || limits.isTomcat());
  }

  /** Copies the piece and returns true, unless it and what is held make a large enough frame. */
  boolean hold(ByteBuf piece) {
    int length = piece.readableBytes();
    if (size + length >= held.length) {
      return false;
    }
    piece.getBytes(piece.readerIndex(), held, size, length);
    size += length;
    return true;
  }

  /** Writes what is held. Netty joins it to data that follows before the connection is flushed. */
  void write() {
    timer.clear();
    if (size > 0) {
      ByteBuf bytes = Unpooled.wrappedBuffer(Arrays.copyOf(held, size));
      size = 0;
      stream.writeCoalesced(bytes);
    }
  }

  /** Sends what is held if the limits allow, and otherwise starts its wait. */
  void flush() {
    if (size == 0) {
      return;
    }
    if (maySendNow()) {
      send();
    } else if (!timer.isSet()) {
      timer.expireIn(longestWait());
    }
  }

  /** Call when the body has become interactive, which shortens the wait. */
  void restartWait() {
    timer.clear();
    flush();
  }

  void discard() {
    size = 0;
    timer.cancel();
  }

  private boolean maySendNow() {
    if (limits.isTomcat()) {
      // A Tomcat that has taken more than its default limit has been configured with another.
      return hasCredit() || (limits.areExceeded() && connection.retireForSoleUse());
    }
    return stream.body() == Body.INTERACTIVE || hasCredit();
  }

  /** A frame that had to queue would be paid for later, when others may have spent the credit. */
  private boolean hasCredit() {
    return limits.haveCreditForData(size) && stream.canWriteAtOnce(size);
  }

  private long longestWait() {
    if (stream.body() == Body.INTERACTIVE) {
      return SHORT_WAIT;
    }
    if (limits.isTomcat()) {
      return TOMCAT_WAIT;
    }
    return stream.body() == Body.KNOWN_LENGTH ? KNOWN_LENGTH_WAIT : SHORT_WAIT;
  }

  /** Tomcat is sent more than its limit only when no other stream would be lost with this one. */
  private void onWaitOver() {
    if (!limits.isTomcat() || hasCredit() || connection.retireForSoleUse()) {
      send();
    } else {
      timer.expireIn(SHORT_WAIT);
    }
  }

  private void send() {
    write();
    connection.writePendingData(); // so that the next stream to ask sees what this frame has cost
    connection.flushSoon();
  }
}
