package io.evenkeel.netty.internal.http2;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.stream.Cause;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;

/** Hands each frame that Netty has decoded to its stream, or to the connection. */
final class FrameListener extends Http2FrameAdapter {
  private static final int MOST_SETTINGS = 1000;
  private static final long FLOOD_WINDOW = SECONDS.toNanos(Http2Codec.FLOOD_WINDOW_SECONDS);

  private final Http2Connection connection;
  private int recentSettings;
  private long settingsCountedSince;

  FrameListener(Http2Connection connection) {
    this.connection = connection;
  }

  @Override
  public void onHeadersRead(
      ChannelHandlerContext ctx, int id, Http2Headers headers, int padding, boolean last) {
    connection.onStreamFrame();
    Http2Stream<?> stream = connection.stream(id);
    stream = stream == null ? connection.accept(id) : stream;
    if (stream != null) {
      stream.noteHeaders(headers, last);
    }
  }

  @Override
  public void onHeadersRead(
      ChannelHandlerContext ctx,
      int id,
      Http2Headers headers,
      int parent,
      short weight,
      boolean exclusive,
      int padding,
      boolean last) {
    onHeadersRead(ctx, id, headers, padding, last);
  }

  /**
   * Returns how many bytes of the window are free again at once. The data's bytes are returned
   * later, when the stream has passed them on.
   */
  @Override
  public int onDataRead(
      ChannelHandlerContext ctx, int id, ByteBuf data, int padding, boolean last) {
    connection.onStreamFrame();
    Http2Stream<?> stream = connection.stream(id);
    if (stream == null) {
      return data.readableBytes() + padding;
    }
    stream.noteData(data, last);
    return padding;
  }

  @Override
  public void onRstStreamRead(ChannelHandlerContext ctx, int id, long code) {
    Http2Stream<?> stream = connection.stream(id);
    if (stream == null) {
      return;
    }
    if (code == Http2Error.REFUSED_STREAM.code()) {
      stream.noteBroken(Cause.NOT_PROCESSED);
    } else {
      stream.noteBroken(
          code == Http2Error.CANCEL.code() ? Cause.STREAM_CANCELLED : Cause.INCOMPLETE);
    }
  }

  @Override
  public void onWindowUpdateRead(ChannelHandlerContext ctx, int id, int increment) {
    Http2Stream<?> stream = connection.stream(id);
    if (stream != null) {
      stream.noteWindowUpdate();
    }
  }

  @Override
  public void onSettingsRead(ChannelHandlerContext ctx, Http2Settings settings)
      throws Http2Exception {
    long now = connection.now();
    if (now - settingsCountedSince > FLOOD_WINDOW) {
      settingsCountedSince = now;
      recentSettings = 0;
    }
    if (++recentSettings > MOST_SETTINGS) {
      throw Http2Exception.connectionError(Http2Error.ENHANCE_YOUR_CALM, "too many SETTINGS");
    }
    connection.onSettings(settings);
  }

  @Override
  public void onSettingsAckRead(ChannelHandlerContext ctx) throws Http2Exception {
    connection.onSettingsAck();
  }

  @Override
  public void onGoAwayRead(ChannelHandlerContext ctx, int lastId, long code, ByteBuf debug) {
    connection.onGoAway(code, debug);
  }

  @Override
  public void onPingAckRead(ChannelHandlerContext ctx, long data) {
    connection.onPingAck();
  }
}
