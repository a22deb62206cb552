package io.evenkeel.netty.internal.http2;

import static io.netty.handler.codec.http2.Http2CodecUtil.FRAME_HEADER_LENGTH;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.DecoratingHttp2FrameWriter;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Flags;
import io.netty.handler.codec.http2.Http2FrameLogger.Direction;
import io.netty.handler.codec.http2.Http2FrameTypes;
import io.netty.handler.codec.http2.Http2FrameWriter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersEncoder;
import java.util.Map;

/**
 * Writes small HEADERS and DATA frames into a {@link FrameBatch}, and leaves all others to Netty's
 * writer. That one makes two buffers and three promises of each frame, which for a small message
 * cost more than copying it. Confined to the event loop.
 */
final class BatchingFrameWriter extends DecoratingHttp2FrameWriter {
  /** A frame of this length is within any peer's limit, and is cheaper to copy than to queue. */
  private static final int LONGEST_PAYLOAD = 4096;

  /** More than HPACK adds to a name and a value of that length, or for a new table size. */
  private static final int HPACK_OVERHEAD = 16;

  private final FrameBatch batch;
  private final FrameObserver observer;

  /** Netty's writer uses it too, since the peer keeps one table for all heads. */
  private final Http2HeadersEncoder hpack;

  BatchingFrameWriter(Http2FrameWriter netty, FrameBatch batch, FrameObserver observer) {
    super(netty);
    this.batch = batch;
    this.observer = observer;
    this.hpack = (Http2HeadersEncoder) netty.configuration().headersConfiguration();
  }

  @Override
  public ChannelFuture writeHeaders(
      ChannelHandlerContext ctx,
      int id,
      Http2Headers headers,
      int padding,
      boolean last,
      ChannelPromise promise) {
    int most = HPACK_OVERHEAD;
    for (Map.Entry<CharSequence, CharSequence> header : headers) {
      most += HPACK_OVERHEAD + header.getKey().length() + header.getValue().length();
    }
    if (most > LONGEST_PAYLOAD || padding > 0) {
      return super.writeHeaders(ctx, id, headers, padding, last, promise);
    }
    observer.logHeaders(Direction.OUTBOUND, ctx, id, headers, 0, last);
    ByteBuf out = batch.bufferFor(FRAME_HEADER_LENGTH + most);
    int start = out.writerIndex();
    int flags = Http2Flags.END_HEADERS | (last ? Http2Flags.END_STREAM : 0);
    try {
      hpack.encodeHeaders(id, headers, begin(out, 0, Http2FrameTypes.HEADERS, flags, id));
    } catch (Http2Exception failure) {
      out.writerIndex(start);
      return promise.setFailure(failure);
    }
    out.setMedium(start, out.writerIndex() - start - FRAME_HEADER_LENGTH);
    batch.add(promise);
    return promise;
  }

  @Override
  public ChannelFuture writeData(
      ChannelHandlerContext ctx,
      int id,
      ByteBuf data,
      int padding,
      boolean last,
      ChannelPromise promise) {
    int length = data.readableBytes();
    if (length > LONGEST_PAYLOAD || padding > 0) {
      return super.writeData(ctx, id, data, padding, last, promise);
    }
    observer.logData(Direction.OUTBOUND, ctx, id, data, 0, last);
    try {
      ByteBuf out = batch.bufferFor(FRAME_HEADER_LENGTH + length);
      begin(out, length, Http2FrameTypes.DATA, last ? Http2Flags.END_STREAM : 0, id)
          .writeBytes(data, data.readerIndex(), length);
    } catch (OutOfMemoryError failure) {
      return promise.setFailure(failure);
    } finally {
      data.release();
    }
    batch.add(promise);
    return promise;
  }

  /** Writes a frame's header (RFC 9113 4.1). */
  private static ByteBuf begin(ByteBuf out, int length, byte type, int flags, int id) {
    return out.writeInt(length << 8 | type).writeByte(flags).writeInt(id);
  }
}
