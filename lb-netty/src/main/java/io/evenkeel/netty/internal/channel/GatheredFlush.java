package io.evenkeel.netty.internal.channel;

import io.netty.channel.ChannelHandlerContext;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayDeque;

/**
 * Puts a channel's flush off until the loop has read from all its sockets. The writes of one turn
 * then go out together, and wake each peer once instead of once a message. Confined to the loop.
 */
public final class GatheredFlush {
  private static final FastThreadLocal<Turn> TURN = new FastThreadLocal<>();

  private final ChannelHandlerContext ctx;
  private final Turn turn;
  private boolean queued;

  @SuppressWarnings("ReferenceEquality") // embedded loops can share a thread
  public GatheredFlush(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    Turn shared = TURN.getIfExists();
    turn = shared != null && shared.loop == ctx.executor() ? shared : new Turn(ctx.executor());
    TURN.set(turn);
  }

  public void request() {
    if (!ctx.channel().isWritable()) {
      ctx.flush(); // the caller is about to judge by writability whether to pause
    } else if (!queued) {
      queued = true;
      turn.add(this);
    }
  }

  /** One task for all of a loop's flushes, since its task queue is made for other threads too. */
  private static final class Turn implements Runnable {
    private final EventExecutor loop;
    private final ArrayDeque<GatheredFlush> due = new ArrayDeque<>();
    private boolean submitted;

    Turn(EventExecutor loop) {
      this.loop = loop;
    }

    void add(GatheredFlush flush) {
      due.add(flush);
      if (!submitted) {
        submitted = true;
        loop.execute(this);
      }
    }

    @Override
    public void run() {
      submitted = false;
      for (GatheredFlush next; (next = due.poll()) != null; ) {
        next.queued = false;
        next.ctx.flush();
      }
    }
  }
}
