package io.evenkeel.netty.internal.http2;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import java.util.ArrayDeque;

/**
 * How a client's streams came to be closed. Netty forgets a stream when it closes, but that decides
 * whether a later frame on it is a race or an error (RFC 9113 5.1). Confined to the event loop.
 */
final class StreamHistory extends FrameObserver {
  private static final int REMEMBERED_RESETS = 128;

  enum Closure {
    /** The proxy reset it, or may have. The client may have sent frames before it knew. */
    RESET_BY_PROXY,
    RESET_BY_CLIENT,
    /** The client never opened it, and has opened a later one. */
    SKIPPED,
    /** Both sides ended it. */
    ENDED
  }

  private record Reset(int streamId, Direction direction) {}

  private final ArrayDeque<Reset> resets = new ArrayDeque<>(0);

  /** The highest stream whose reset is no longer remembered. */
  private int forgottenUpTo;

  private int newestStream = -1;

  /** The last run of skipped streams lies between these two. */
  private int beforeGap;

  private int afterGap;

  /** The stream of the last HEADERS or DATA frame, if it was of this kind, and otherwise 0. */
  private int headersOn;

  private int lastDataOn;

  /** Ask only about a stream that is closed. */
  Closure closureOf(int streamId) {
    if (streamId <= forgottenUpTo || resets.contains(new Reset(streamId, Direction.OUTBOUND))) {
      return Closure.RESET_BY_PROXY;
    }
    if (resets.contains(new Reset(streamId, Direction.INBOUND))) {
      return Closure.RESET_BY_CLIENT;
    }
    return streamId > beforeGap && streamId < afterGap ? Closure.SKIPPED : Closure.ENDED;
  }

  boolean hasJustReadHeaders(int streamId) {
    return headersOn == streamId;
  }

  /** Whether the client's latest frame was DATA that ends this stream. */
  boolean hasJustReadLastData(int streamId) {
    return lastDataOn == streamId;
  }

  @Override
  void onHeaders(Direction direction, int streamId) {
    if (direction == Direction.INBOUND) {
      headersOn = streamId;
      lastDataOn = 0;
      if (streamId - 2 > newestStream) {
        beforeGap = newestStream;
        afterGap = streamId;
      }
      newestStream = Math.max(newestStream, streamId);
    }
  }

  @Override
  public void logData(
      Direction direction,
      ChannelHandlerContext ctx,
      int streamId,
      ByteBuf data,
      int padding,
      boolean last) {
    if (direction == Direction.INBOUND) {
      headersOn = 0;
      lastDataOn = last ? streamId : 0;
    }
  }

  @Override
  public void logRstStream(
      Direction direction, ChannelHandlerContext ctx, int streamId, long code) {
    if (resets.size() == REMEMBERED_RESETS) {
      forgottenUpTo = Math.max(forgottenUpTo, resets.remove().streamId);
    }
    resets.add(new Reset(streamId, direction));
  }
}
