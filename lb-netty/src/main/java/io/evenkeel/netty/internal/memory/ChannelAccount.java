package io.evenkeel.netty.internal.memory;

import io.evenkeel.netty.internal.channel.GatheredFlush;
import io.evenkeel.netty.internal.channel.Sockets;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.AttributeKey;
import org.jspecify.annotations.Nullable;

/**
 * Flushes one channel, and charges what it holds: output that the kernel has not taken, and input
 * that its decoders keep. It lasts as long as the channel, while its owner changes with the
 * protocol. Confined to the channel's event loop.
 */
public final class ChannelAccount extends GatheredFlush implements Account.Holder {
  /** The handler that speaks on the channel now. */
  public interface Owner {
    /** Everything written has reached the kernel. If it had to wait, the peer has caught up. */
    default void onFlushed(boolean afterWaiting) {}

    /** Ends the work on the channel, which is reset next. */
    void onOutOfMemory();
  }

  private static final AttributeKey<ChannelAccount> KEY =
      AttributeKey.valueOf(ChannelAccount.class, "account");

  private enum Output {
    /** The last flush left nothing unsent. */
    FLOWING,
    /** A flush left bytes unsent, and an empty write behind them will tell when they have gone. */
    WAITING,
    /** That write has completed. The next flush shows whether more has queued up behind it. */
    CATCHING_UP
  }

  private final Channel channel;

  private ChannelHandlerContext ctx;
  private Owner owner;
  private Ledger ledger;
  private Account account;
  private Output output = Output.FLOWING;
  private long input;
  private long tlsInput;

  /**
   * A copy of the account's figure. Most requests leave it unchanged, and so never load the
   * account.
   */
  private long charged;

  /** Unsent bytes may be a small slice that keeps a whole read buffer alive. */
  private int pinned;

  private ChannelAccount(ChannelHandlerContext ctx, Budget budget, Owner owner) {
    super(ctx.executor());
    this.channel = ctx.channel();
    this.ctx = ctx;
    this.owner = owner;
    this.ledger = budget.retainLedger(channel.eventLoop());
    this.account = openAccount();
  }

  /** Makes the handler the owner of its channel's account, which is opened on first use. */
  public static ChannelAccount claim(ChannelHandlerContext ctx, Budget budget, Owner owner) {
    ChannelAccount known = of(ctx.channel());
    if (known != null) {
      known.ctx = ctx;
      known.owner = owner;
      known.moveTo(budget);
      known.setInput(0);
      return known;
    }
    ChannelAccount opened = new ChannelAccount(ctx, budget, owner);
    ctx.channel().attr(KEY).set(opened);
    ctx.channel().closeFuture().addListener(closed -> opened.close());
    return opened;
  }

  static @Nullable ChannelAccount of(Channel channel) {
    return channel.attr(KEY).get();
  }

  /** How much input may wait on a channel, whether or not it has an account yet. */
  public static int queueLimitOf(Channel channel) {
    ChannelAccount known = of(channel);
    return known == null ? HeldBytes.LIMIT : known.ledger.queueLimit();
  }

  /** A pooled connection may serve proxies with different budgets in turn. */
  public void moveTo(Budget budget) {
    if (budget != ledger.budget && channel.isOpen()) {
      close();
      ledger = budget.retainLedger(channel.eventLoop());
      account = openAccount();
      charged = 0;
      measure();
    }
  }

  private Account openAccount() {
    Account opened = new Account(ledger, this, Account.QUEUE_FLOOR);
    BudgetedReads.follow(channel, opened);
    return opened;
  }

  private void close() {
    account.closeLeaving(input + tlsInput);
    ledger.release();
  }

  public Ledger ledger() {
    return ledger;
  }

  // Input.

  /** Says how much the owner's decoder holds. */
  public void setInput(long bytes) {
    if (bytes != input) {
      input = bytes;
      measure();
    }
  }

  void setTlsInput(long bytes) {
    if (bytes != tlsInput) {
      tlsInput = bytes;
      measure();
    }
  }

  /** Call last in {@code channelReadComplete}: it may abort any work on the loop, this included. */
  public void afterRead() {
    ledger.freeIfExhausted();
  }

  // Output.

  /** Whether the peer keeps up. Under pressure it must have taken everything. */
  public boolean isWritable() {
    return channel.isWritable() && (output == Output.FLOWING || !ledger.isAt(Pressure.SMALL_READS));
  }

  /** Flushes at the end of the loop's turn, or now if the result decides whether to pause. */
  public void flush() {
    if (!channel.isWritable() || ledger.isAt(Pressure.SMALL_READS)) {
      flushNow();
    } else {
      // A small message is gone by the end of the turn, and need not be counted until then.
      if (Sockets.unsentBytes(channel) > Account.QUEUE_FLOOR) {
        measure();
      }
      flushLater();
    }
  }

  /** Flushes at the end of the loop's turn, so the owner is never called from within this. */
  public void flushLater() {
    if (channel.isActive()) {
      requestFlush();
    }
  }

  @Override
  public void flushNow() {
    ctx.flush();
    afterFlush();
  }

  /** Call after flushing the channel in any other way. */
  public void afterFlush() {
    if (!channel.isActive()) {
      return;
    }
    if (Sockets.unsentBytes(channel) == 0) {
      boolean waited = output != Output.FLOWING;
      output = Output.FLOWING;
      pinned = 0;
      charge(input + tlsInput);
      owner.onFlushed(waited);
      return;
    }
    pinned = Math.max(pinned, ledger.readSize());
    measure();
    if (output != Output.WAITING) {
      output = Output.WAITING;
      ctx.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(done -> caughtUp(done.isSuccess()));
    }
  }

  /** Netty calls this from within its flush, when the counts are not yet up to date. */
  private void caughtUp(boolean written) {
    if (written) {
      output = Output.CATCHING_UP;
      account.moved();
      flushLater();
    }
  }

  private void measure() {
    charge(input + tlsInput + pinned + Sockets.unsentBytes(channel));
  }

  private void charge(long bytes) {
    if (bytes != charged) {
      charged = bytes;
      account.set(bytes);
    }
  }

  @Override
  public void trim() {
    measure();
  }

  @Override
  public long nanosSinceProgress() {
    return output == Output.FLOWING ? Long.MAX_VALUE : Sockets.nanosSinceLastSend(channel);
  }

  @Override
  public void onOutOfMemory() {
    owner.onOutOfMemory();
    Sockets.reset(channel);
  }
}
