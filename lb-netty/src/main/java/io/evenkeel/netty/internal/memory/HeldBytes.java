package io.evenkeel.netty.internal.memory;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that wait for somewhere to go. They are copied into one buffer, since many small slices
 * would each pin a whole read buffer. Confined to one event loop.
 */
public final class HeldBytes {
  /** How much may wait in one queue while memory is plentiful. */
  public static final int LIMIT = 64 * 1024;

  private @Nullable ByteBuf bytes;

  /** Copies the data, which the caller still owns. */
  public void add(ByteBuf data) {
    if (data.isReadable()) {
      if (bytes == null) {
        bytes = data.alloc().buffer(data.readableBytes());
      }
      bytes.writeBytes(data, data.readerIndex(), data.readableBytes());
    }
  }

  public int size() {
    return bytes == null ? 0 : bytes.readableBytes();
  }

  /** What to charge: the buffer grows in steps, so it can be larger than its content. */
  public int footprint() {
    return bytes == null ? 0 : bytes.capacity();
  }

  /** Hands over everything held. The caller releases it. */
  public ByteBuf take() {
    ByteBuf taken = bytes == null ? Unpooled.EMPTY_BUFFER : bytes;
    bytes = null;
    return taken;
  }

  /** A copy of everything held. The caller releases it. */
  public ByteBuf copy() {
    return bytes == null ? Unpooled.EMPTY_BUFFER : bytes.copy();
  }

  /**
   * A view of everything held, to which nothing may be added afterwards. The caller releases it.
   */
  public ByteBuf share() {
    return bytes == null ? Unpooled.EMPTY_BUFFER : bytes.retainedSlice();
  }

  public void release() {
    take().release();
  }
}
