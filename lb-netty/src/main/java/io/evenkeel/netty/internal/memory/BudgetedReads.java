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

  /** The handle that Netty asked for last, which is the one that it uses. */
  private @Nullable LimitedHandle handle;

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
      if (reads.handle != null) {
        reads.handle.ledger = account.ledger();
      }
    }
  }

  @Override
  public ExtendedHandle newHandle() {
    handle = new LimitedHandle((ExtendedHandle) usual.newHandle());
    return handle;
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

  /**
   * Netty's DelegatingHandle is avoided: epoll uses it too, and sharing it would slow every call.
   */
  private final class LimitedHandle implements ExtendedHandle {
    private final ExtendedHandle usualHandle;
    private @Nullable Ledger ledger = account == null ? null : account.ledger();
    private long batchBytes;

    LimitedHandle(ExtendedHandle usualHandle) {

      this.usualHandle = usualHandle;
    }

    @Override
    public int guess() {
      int usualSize = usualHandle.guess();
      return ledger == null ? usualSize : Math.min(usualSize, ledger.readSize());
    }

    @Override
    public void reset(ChannelConfig config) {
      usualHandle.reset(config);
      batchBytes = 0;
    }

    /**
     * Once a peer has closed, epoll reads all that the kernel holds, and only a close stops that.
     */
    @Override
    public void lastBytesRead(int bytes) {
      usualHandle.lastBytesRead(bytes);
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
      return mayReadAgain() && usualHandle.continueReading();
    }

    @Override
    public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
      return usualHandle.continueReading(maybeMoreData) && mayReadAgain();
    }

    @Override
    public int lastBytesRead() {
      return usualHandle.lastBytesRead();
    }

    @Override
    public void incMessagesRead(int count) {
      usualHandle.incMessagesRead(count);
    }

    @Override
    public void attemptedBytesRead(int bytes) {
      usualHandle.attemptedBytesRead(bytes);
    }

    @Override
    public int attemptedBytesRead() {
      return usualHandle.attemptedBytesRead();
    }

    @Override
    public void readComplete() {
      usualHandle.readComplete();
    }

    /** Backpressure is applied only between batches of reads, so under pressure a batch is one. */
    private boolean mayReadAgain() {
      return ledger == null || !ledger.isAt(Pressure.SMALL_READS);
    }
  }
}
