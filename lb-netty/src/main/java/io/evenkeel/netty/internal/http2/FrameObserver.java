package io.evenkeel.netty.internal.http2;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2FrameLogger;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.logging.LogLevel;

/**
 * Sees every frame in the order of the wire, including those that Netty's decoder goes on to refuse
 * or drop. It is a frame logger because that is Netty's hook at this level. It logs nothing.
 */
abstract class FrameObserver extends Http2FrameLogger {
  FrameObserver() {
    super(LogLevel.TRACE);
  }

  abstract void onHeaders(Direction direction, int streamId);

  @Override
  public final boolean isEnabled() {
    return false;
  }

  @Override
  public final void logHeaders(
      Direction direction,
      ChannelHandlerContext ctx,
      int streamId,
      Http2Headers headers,
      int padding,
      boolean last) {
    onHeaders(direction, streamId);
  }

  @Override
  public final void logHeaders(
      Direction direction,
      ChannelHandlerContext ctx,
      int streamId,
      Http2Headers headers,
      int parent,
      short weight,
      boolean exclusive,
      int padding,
      boolean last) {
    onHeaders(direction, streamId);
  }
}
