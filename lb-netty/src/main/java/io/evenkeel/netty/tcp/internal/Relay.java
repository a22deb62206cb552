package io.evenkeel.netty.tcp.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.GatheredFlush;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.message.ProxyError;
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
import java.util.function.Consumer;

/**
 * Copies bytes both ways between two channels on one event loop, until both directions have ended.
 * The owner puts each leg in its pipeline and then calls {@link #start}.
 */
public final class Relay {
  // How long the survivor may leave its last bytes unread: of a cut stream, and of a whole one.
  private static final long LAST_FLUSH_IF_CUT = SECONDS.toNanos(1);
  private static final long LAST_FLUSH = SECONDS.toNanos(30);

  private static final long LIVENESS_PERIOD = SECONDS.toNanos(1);

  private final Leg client = new Leg();
  private final Leg upstream = new Leg();
  private long idleNanos;
  private final Deadline liveness;
  private final Deadline silence;
  private final Consumer<Outcome> onEnd;
  private final Recorder recorder;
  private boolean ended;

  /** {@code onEnd} runs once, as both channels are closed. */
  public Relay(EventLoop loop, long idleNanos, Recorder recorder, Consumer<Outcome> onEnd) {
    this.idleNanos = idleNanos;
    this.silence = new Deadline(loop, this::silent);
    this.liveness = new Deadline(loop, this::checkHalfClosed);
    this.onEnd = onEnd;
    this.recorder = recorder;
  }

  public ChannelHandler clientLeg() {
    return client;
  }

  public ChannelHandler upstreamLeg() {
    return upstream;
  }

  /** Takes over what each side sent before the legs were in place, and releases it. */
  public void start(ByteBuf fromClient, ByteBuf fromUpstream) {
    silence.expireIn(idleNanos);
    client.start(fromClient);
    upstream.start(fromUpstream);
  }

  /** Resets both channels. */
  public void abort() {
    if (!ended) {
      recorder.failed(Recorder.CANCELLED);
      end(true);
    }
  }

  private void silent() {
    if (silence.extendIfSending(client.channel()) || silence.extendIfSending(upstream.channel())) {
      return;
    }
    recorder.failed(Recorder.IDLE_TIMEOUT);
    if (!client.broken
        && !upstream.broken
        && !Sockets.hasUnsent(client.channel())
        && !Sockets.hasUnsent(upstream.channel())) {
      end(false);
    } else {
      abort(); // bytes are being dropped, which must not look like the end of the stream
    }
  }

  /**
   * Nothing watches a socket after the end of its input, so a later reset has to be asked about.
   */
  private void checkHalfClosed() {
    Leg half = client.inputEnded ? client : upstream;
    if (half.other().inputEnded) {
      return;
    }
    if (Sockets.isDead(half.channel())) {
      half.ctx.close();
    } else {
      liveness.expireIn(LIVENESS_PERIOD);
    }
  }

  private void end(boolean reset) {
    if (ended) {
      return;
    }
    ended = true;
    silence.cancel();
    liveness.cancel();
    recorder.received(client.bytes);
    recorder.sent(upstream.bytes);
    // Many servers hang up with a reset. Only one that never said anything has clearly failed.
    boolean failed = upstream.broken && !upstream.spoke && !client.broken;
    Outcome outcome =
        failed ? Outcome.FAILURE : upstream.spoke ? Outcome.SUCCESS : Outcome.CANCELLED;
    if (reset) {
      // Only now, since the writes that this fails would pass for the upstream's doing.
      Sockets.reset(client.channel());
      Sockets.reset(upstream.channel());
    }
    onEnd.accept(outcome);
    client.ctx.close();
    upstream.ctx.close();
  }

  /** One channel, and the direction that begins at it. */
  @SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
  private final class Leg extends ChannelInboundHandlerAdapter {
    ChannelHandlerContext ctx;
    GatheredFlush flush;
    long bytes;
    boolean spoke;
    boolean broken;
    boolean inputEnded;

    /** All its input has been written to the other side, and the end of it too. */
    boolean delivered;

    Channel channel() {
      return ctx.channel();
    }

    /** Nothing more can be delivered to it. */
    boolean isLost() {
      return broken || !channel().isActive();
    }

    Leg other() {
      return this == client ? upstream : client;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
      this.ctx = ctx;
      flush = new GatheredFlush(ctx);
      Sockets.allowHalfClosure(channel());
      // A failed write must not discard what can still be read.
      channel().config().setAutoClose(false);
    }

    void start(ByteBuf early) {
      channelRead(ctx, early);
      other().ctx.flush();
      followWritability();
      if (Sockets.isInputShutdown(channel())) {
        endInput();
      }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
      if (message instanceof ByteBuf data && data.isReadable() && !ended && !other().isLost()) {
        spoke = true;
        bytes += data.readableBytes();
        other().ctx.write(data, other().ctx.voidPromise());
      } else {
        ReferenceCountUtil.release(message);
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      if (!ended && !other().isLost()) {
        silence.expireIn(idleNanos);
        other().flush.request();
        followWritability();
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
      if (!ended && channel().isWritable()) {
        silence.expireIn(idleNanos);
        other().followWritability();
      }
    }

    /** Judged after the flush, which usually empties the buffer and so saves two system calls. */
    private void followWritability() {
      if (!inputEnded) {
        channel()
            .config()
            .setAutoRead(broken || other().isLost() || other().channel().isWritable());
      }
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
      if (!inputEnded) {
        broken = true;
        if (this == upstream) {
          recorder.failed(ProxyError.CONNECTION_LOST);
        }
      }
      // After an I/O error the end of the input follows by itself, behind any unread bytes.
      if (inputEnded || !(failure instanceof IOException)) {
        ctx.close();
      } else {
        followWritability();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
      endInput();
      other().delivered = true;
      endIfDelivered();
      if (!ended) {
        // The survivor may be stuck in a write until its bytes are read, and only then read itself.
        idleNanos = Math.min(idleNanos, broken ? LAST_FLUSH_IF_CUT : LAST_FLUSH);
        silence.expireIn(idleNanos);
        other().followWritability();
      }
      ctx.fireChannelInactive();
    }

    private void endInput() {
      if (inputEnded || ended) {
        return;
      }
      inputEnded = true;
      if (broken) {
        Sockets.reset(channel());
        Sockets.afterFlush(other().ctx, Relay.this::abort);
      } else {
        liveness.expireIn(LIVENESS_PERIOD);
        Sockets.shutdownOutput(
            other().ctx,
            () -> {
              delivered = true;
              endIfDelivered();
            });
      }
    }

    private void endIfDelivered() {
      if (client.delivered && upstream.delivered) {
        end(false);
      }
    }
  }
}
