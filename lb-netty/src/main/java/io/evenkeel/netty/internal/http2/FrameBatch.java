package io.evenkeel.netty.internal.http2;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects a connection's small frames in one buffer, which the handlers below it, TLS and the
 * socket then take as one write. Confined to the event loop.
 *
 * <p>{@link BatchingFrameWriter} calls this class directly. It stands before the codec in the
 * pipeline so that the batch goes out ahead of any other write, and before a flush or a close.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class FrameBatch extends ChannelDuplexHandler {
  /** What one TLS record holds. */
  private static final int FULL = 16 * 1024;

  private ChannelHandlerContext ctx;
  private @Nullable ByteBuf frames;
  private List<ChannelPromise> promises = new ArrayList<>();

  /**
   * The next batch starts at the size of the last. A buffer of a fixed size would let a peer that
   * does not read hold far more memory than it is charged for.
   */
  private int lastSize;

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
  }

  /** The buffer to append a frame of at most this size to. Call {@link #add} once that is done. */
  ByteBuf bufferFor(int size) {
    if (frames != null && frames.readableBytes() + size > FULL) {
      send();
    }
    if (frames == null) {
      frames = ctx.alloc().ioBuffer(Math.max(size, lastSize));
    }
    return frames.ensureWritable(size);
  }

  /** The promise completes when the frame that was just appended has reached the kernel. */
  void add(ChannelPromise promise) {
    promises.add(promise);
    if (!ctx.channel().isActive()) {
      send(); // no flush will come, and the write fails the promise
    }
  }

  private void send() {
    ByteBuf batch = frames;
    if (batch == null) {
      return;
    }
    List<ChannelPromise> waiting = promises;
    frames = null;
    promises = new ArrayList<>();
    lastSize = batch.readableBytes();
    ctx.write(batch).addListener(written -> complete(waiting, written.cause()));
  }

  private static void complete(List<ChannelPromise> waiting, @Nullable Throwable failure) {
    for (ChannelPromise promise : waiting) {
      if (failure == null) {
        promise.trySuccess();
      } else {
        promise.tryFailure(failure);
      }
    }
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    send();
    ctx.write(message, promise);
  }

  @Override
  public void flush(ChannelHandlerContext ctx) {
    send();
    ctx.flush();
  }

  @Override
  public void close(ChannelHandlerContext ctx, ChannelPromise promise) {
    send();
    ctx.close(promise);
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    send();
    ctx.fireChannelInactive();
  }
}
