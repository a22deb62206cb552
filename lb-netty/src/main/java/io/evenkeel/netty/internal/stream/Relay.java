package io.evenkeel.netty.internal.stream;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Copies bytes both ways between two channels on one event loop, until both directions have ended.
 * The owner puts each leg into its pipeline, and then calls {@link #start}.
 */
public final class Relay {
  /** Hears how a relay went, on its event loop. */
  public interface Listener {
    /** The upstream has sent its first byte. */
    default void onFirstUpstreamByte() {}

    /** Called once, just before both channels are closed. */
    void onRelayEnd(Cause cause, long bytesFromClient, long bytesFromUpstream);
  }

  // Once one channel has closed, how long the other may leave its last bytes unread.
  private static final long LAST_FLUSH_AFTER_RESET = SECONDS.toNanos(1);
  private static final long LAST_FLUSH = SECONDS.toNanos(30);

  private static final long LIVENESS_PERIOD = SECONDS.toNanos(1);

  /** The state of one direction. OPEN leads to either branch, and each leads only downward. */
  private enum Input {
    OPEN,

    /** The peer has half-closed, and the other side has yet to be sent all of it. */
    ENDED,
    /** The other side has been sent every byte and the half-close. */
    DELIVERED,

    /** The channel has failed, but bytes that came before that may still be read. */
    FAILING,
    /** The channel has failed, and all that came is read. The relay ends with a reset. */
    FAILED
  }

  private final Leg client = new Leg();
  private final Leg upstream = new Leg();
  private final Budget budget;
  private final Listener listener;
  private final Deadline liveness;
  private final Deadline silence;
  private long idleNanos;
  private boolean ended;
  private long bytesWhenLastAsked;

  public Relay(EventLoop loop, long idleNanos, Budget budget, Listener listener) {
    this.idleNanos = idleNanos;
    this.budget = budget;
    this.listener = listener;
    this.silence = new Deadline(loop, this::onSilence);
    this.liveness = new Deadline(loop, this::checkHalfClosed);
  }

  public ChannelHandler clientLeg() {
    return client;
  }

  public ChannelHandler upstreamLeg() {
    return upstream;
  }

  /** Takes over, and releases, what each side sent before the legs were in place. */
  public void start(ByteBuf fromClient, ByteBuf fromUpstream) {
    client.channelRead(client.ctx, fromClient);
    upstream.channelRead(upstream.ctx, fromUpstream);
    start();
  }

  /** Both legs must be in their pipelines. */
  public void start() {
    silence.expireIn(idleNanos);
    client.start();
    upstream.start();
  }

  public boolean hasStarted() {
    return client.early == null;
  }

  /**
   * How long ago any bytes moved, or zero if some were read since the last call. Comparing counts
   * here spares each read from noting the time.
   */
  public long nanosSinceProgress() {
    long bytes = client.bytes + upstream.bytes;
    if (bytes != bytesWhenLastAsked) {
      bytesWhenLastAsked = bytes;
      return 0;
    }
    return Math.min(
        Sockets.nanosSinceLastSend(client.channel()),
        Sockets.nanosSinceLastSend(upstream.channel()));
  }

  /** Resets both channels. */
  public void abort(Cause cause) {
    end(cause, true);
  }

  private void onSilence() {
    if (silence.extendIfSending(client.channel()) || silence.extendIfSending(upstream.channel())) {
      return;
    }
    // Bytes that are dropped must not look like the end of the stream.
    end(Cause.IDLE_TIMEOUT, client.wouldLoseBytes() || upstream.wouldLoseBytes());
  }

  /** Netty stops watching a socket at the end of its input, so a later reset must be polled for. */
  private void checkHalfClosed() {
    Leg half = client.hasInputEnded() ? client : upstream;
    if (half.other().hasInputEnded()) {
      return;
    }
    if (Sockets.isDead(half.channel())) {
      half.ctx.close();
    } else {
      liveness.expireIn(LIVENESS_PERIOD);
    }
  }

  private void end(Cause cause, boolean reset) {
    if (ended) {
      return;
    }
    ended = true;
    silence.cancel();
    liveness.cancel();
    // Judged before the reset, which fails pending writes and so would look like the upstream's.
    Cause first = upstream.hasFailed() && !client.hasFailed() ? Cause.CONNECTION_LOST : cause;
    if (reset) {
      Sockets.reset(client.channel());
      Sockets.reset(upstream.channel());
    }
    listener.onRelayEnd(first, client.bytes, upstream.bytes);
    client.ctx.close();
    upstream.ctx.close();
  }

  /** One channel, and the direction that begins at it. */
  @SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
  private final class Leg extends ChannelInboundHandlerAdapter implements ChannelAccount.Owner {
    ChannelHandlerContext ctx;
    long bytes;
    private @Nullable ChannelAccount account;
    private Input input = Input.OPEN;

    /** Set by channelInactive, which comes after the last read, unlike {@code isActive()}. */
    private boolean closed;

    /** What a codec passed on as it left the pipeline. Null once the relay has started. */
    private @Nullable HeldBytes early = new HeldBytes();

    Channel channel() {
      return ctx.channel();
    }

    Leg other() {
      return this == client ? upstream : client;
    }

    boolean hasFailed() {
      return input == Input.FAILING || input == Input.FAILED;
    }

    boolean hasInputEnded() {
      return input != Input.OPEN && input != Input.FAILING;
    }

    boolean wouldLoseBytes() {
      return hasFailed() || Sockets.unsentBytes(channel()) > 0;
    }

    /** Whether nothing more can be delivered to this channel. */
    private boolean isLost() {
      return hasFailed() || !channel().isActive();
    }

    private ChannelAccount output() {
      if (account == null) {
        account = ChannelAccount.claim(ctx, budget, this);
      }
      return account;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
      this.ctx = ctx;
      Sockets.allowHalfClosure(channel());
      // A failed write must not discard what can still be read.
      channel().config().setAutoClose(false);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
      if (early != null) {
        early.release();
      }
    }

    void start() {
      ByteBuf first = requireNonNull(early).take();
      early = null;
      channelRead(ctx, first);
      other().output().flushNow();
      applyBackpressure();
      if (Sockets.isInputShutdown(channel())) {
        endInput();
      }
    }

    private boolean isRunning() {
      return early == null && !ended;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
      if (!(message instanceof ByteBuf data) || !data.isReadable()) {
        ReferenceCountUtil.release(message);
      } else if (early != null) {
        early.add(data);
        data.release();
      } else if (ended || other().isLost()) {
        data.release();
      } else {
        if (bytes == 0 && this == upstream) {
          listener.onFirstUpstreamByte();
        }
        bytes += data.readableBytes();
        other().ctx.write(data, other().ctx.voidPromise());
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      if (isRunning() && !other().isLost()) {
        silence.expireIn(idleNanos);
        ChannelAccount destination = other().output();
        destination.flush();
        applyBackpressure();
        destination.afterRead();
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
      onFlushed(channel().isWritable());
    }

    @Override
    public void onFlushed(boolean afterWaiting) {
      if (afterWaiting && isRunning()) {
        silence.expireIn(idleNanos);
        other().applyBackpressure();
      }
    }

    /** Call after the flush, which usually empties the buffer and so saves two system calls. */
    private void applyBackpressure() {
      if (!hasInputEnded()) {
        channel()
            .config()
            .setAutoRead(hasFailed() || other().isLost() || other().output().isWritable());
      }
    }

    @Override
    public void onOutOfMemory() {
      abort(Cause.OUT_OF_MEMORY);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      if (event instanceof ChannelInputShutdownEvent
          || event.equals(SslCloseCompletionEvent.SUCCESS)) {
        endInput();
      } else if (!(event instanceof ChannelInputShutdownReadComplete)) {
        ctx.fireUserEventTriggered(event);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
      Sockets.log(channel(), failure);
      if (Sockets.isOutOfMemory(failure)) {
        onOutOfMemory();
        return;
      }
      input = input == Input.OPEN ? Input.FAILING : input;
      // After an I/O error the end of the input follows by itself, behind any unread bytes.
      if (hasInputEnded() || !(failure instanceof IOException)) {
        ctx.close();
      } else {
        applyBackpressure();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
      endInput();
      closed = true;
      endIfDelivered();
      if (isRunning()) {
        // The other peer may be stuck in a write until its bytes are read, and only then read.
        idleNanos = Math.min(idleNanos, hasFailed() ? LAST_FLUSH_AFTER_RESET : LAST_FLUSH);
        silence.expireIn(idleNanos);
        other().applyBackpressure();
      }
      ctx.fireChannelInactive();
    }

    private void endInput() {
      if (hasInputEnded() || !isRunning()) {
        return;
      }
      if (hasFailed()) {
        input = Input.FAILED;
        Sockets.reset(channel());
        Sockets.afterFlush(other().ctx, () -> abort(Cause.CANCELLED));
      } else {
        input = Input.ENDED;
        liveness.expireIn(LIVENESS_PERIOD);
        Sockets.shutdownOutput(
            other().ctx,
            () -> {
              input = Input.DELIVERED;
              endIfDelivered();
            });
      }
    }

    /** A direction is also done when its destination has closed. */
    private boolean isDone() {
      return input == Input.DELIVERED || other().closed;
    }

    private void endIfDelivered() {
      if (client.isDone() && upstream.isDone()) {
        end(Cause.COMPLETED, false);
      }
    }
  }
}
