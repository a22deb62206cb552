package io.evenkeel.netty.internal.memory;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Wraps a channel's receive allocator, so that it reads no more at once than the budget allows. */
public final class BudgetedReads implements MaxMessagesRecvByteBufAllocator {
  private final MaxMessagesRecvByteBufAllocator usual;

  /** Null until the channel has an account. */
  private @Nullable Account account;

  private BudgetedReads(MaxMessagesRecvByteBufAllocator usual) {
    this.usual = usual;
  }

  /**
   * Call before the channel's first read, since Netty asks the allocator for a handle only once.
   */
  public static void install(Channel channel) {
    RecvByteBufAllocator current = channel.config().getRecvByteBufAllocator();
    if (current instanceof MaxMessagesRecvByteBufAllocator usual
        && !(current instanceof BudgetedReads)) {
      channel.config().setRecvByteBufAllocator(new BudgetedReads(usual));
    }
  }

  static void follow(Channel channel, Account account) {
    install(channel);
    RecvByteBufAllocator current = channel.config().getRecvByteBufAllocator();
    if (current instanceof BudgetedReads reads) {
      reads.account = account;
    }
  }

  @Override
  public ExtendedHandle newHandle() {
    return new LimitedHandle((ExtendedHandle) usual.newHandle());
  }

  @Override
  public int maxMessagesPerRead() {
    return usual.maxMessagesPerRead();
  }

  @Override
  public BudgetedReads maxMessagesPerRead(int messages) {
    usual.maxMessagesPerRead(messages);
    return this;
  }

  private final class LimitedHandle extends DelegatingHandle implements ExtendedHandle {
    private final ExtendedHandle usualHandle;
    private long batchBytes;

    LimitedHandle(ExtendedHandle usualHandle) {
      super(usualHandle);
      this.usualHandle = usualHandle;
    }

    @Override
    public int guess() {
      return account == null ? super.guess() : Math.min(super.guess(), account.ledger().readSize());
    }

    @Override
    public void reset(ChannelConfig config) {
      super.reset(config);
      batchBytes = 0;
    }

    /**
     * Once a peer has closed, epoll reads all that the kernel holds, and only a close stops that.
     */
    @Override
    public void lastBytesRead(int bytes) {
      super.lastBytesRead(bytes);
      boolean first = batchBytes == 0;
      batchBytes += Math.max(0, bytes);
      if (!first && bytes > 0 && account != null && account.ledger().isTooMuchAtOnce(batchBytes)) {
        account.abort();
      }
    }

    @Override
    public ByteBuf allocate(ByteBufAllocator allocator) {
      return allocator.ioBuffer(guess());
    }

    @Override
    public boolean continueReading() {
      return mayReadAgain() && super.continueReading();
    }

    @Override
    public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
      return usualHandle.continueReading(maybeMoreData) && mayReadAgain();
    }

    /** Backpressure is applied only between batches of reads, so under pressure a batch is one. */
    private boolean mayReadAgain() {
      return account == null || !account.ledger().isAt(Pressure.SMALL_READS);
    }
  }
}
