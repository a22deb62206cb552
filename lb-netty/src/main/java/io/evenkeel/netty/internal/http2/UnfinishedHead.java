package io.evenkeel.netty.internal.http2;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2FrameTypes;

/**
 * Measures the head that Netty's frame reader is collecting from CONTINUATION frames. The reader
 * does not expose that size, so this class follows the frames in the bytes that it consumes.
 */
final class UnfinishedHead {
  private static final int END_HEADERS = 4;

  /** How many bytes remain before the next frame's header. */
  private long skip;

  private long size;

  UnfinishedHead(boolean server) {
    skip = server ? "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".length() : 0;
  }

  /**
   * Call with the bytes that Netty has just consumed. It consumes a frame's header in one piece, so
   * none is split between two calls.
   */
  void onConsumed(ByteBuf input, int from) {
    long at = from + skip;
    while (at + Http2CodecUtil.FRAME_HEADER_LENGTH <= input.readerIndex()) {
      int length = input.getUnsignedMedium((int) at);
      byte type = input.getByte((int) at + 3);
      boolean goesOn =
          (type == Http2FrameTypes.HEADERS || type == Http2FrameTypes.CONTINUATION)
              && (input.getByte((int) at + 4) & END_HEADERS) == 0;
      size = goesOn ? size + length : 0;
      at += Http2CodecUtil.FRAME_HEADER_LENGTH + length;
    }
    skip = Math.max(0, at - input.readerIndex());
  }

  /**
   * The memory held for the head. It is up to twice the size, since the reader's buffer grows by
   * doubling.
   */
  long footprint() {
    return 2 * size;
  }
}
