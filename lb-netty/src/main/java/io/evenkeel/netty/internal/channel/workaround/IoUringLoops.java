package io.evenkeel.netty.internal.channel.workaround;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * A group of io_uring loops that can be shut down safely.
 *
 * <p>Netty 4.2.21 can close a ring while the kernel still has work on it. A socket then stays open,
 * or the loop's wake-up read completes into freed memory and corrupts the native heap.
 */
public final class IoUringLoops extends MultiThreadIoEventLoopGroup {
  public IoUringLoops(int threads, ThreadFactory factory, IoHandlerFactory handlers) {
    super(threads, factory, handlers);
  }

  @Override
  protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... unused) {
    return new Loop(this, executor, handlers);
  }

  /** One event loop. Only its own thread touches its state. */
  private static final class Loop extends SingleThreadIoEventLoop {
    private static final int LAST_TURNS = 20;

    /** RUNNING leads to ENDING. ENDING and WAKING_ITSELF lead to each other. */
    private enum State {
      RUNNING,
      /** Netty's loop has returned, and the last turns are being run. */
      ENDING,
      /** The thread is posing as another, for the length of one wake-up call. */
      WAKING_ITSELF
    }

    private State state = State.RUNNING;

    Loop(IoEventLoopGroup parent, Executor executor, IoHandlerFactory handlers) {
      super(parent, executor, handlers);
    }

    @Override
    protected void run() {
      super.run();
      state = State.ENDING;
      // The last closes run on the kernel's own threads, and may be queued behind the wake-up read.
      for (int turn = 0; turn < LAST_TURNS; turn++) {
        wakeItself();
        runIo();
        runAllTasks();
        LockSupport.parkNanos(MILLISECONDS.toNanos(1));
      }
      // With a wake-up pending, Netty waits for the read instead of cancelling it and going on.
      wakeItself();
    }

    /**
     * Claims to have tasks during the last turns, so that they do not block in the ring. Netty has
     * asked for a drain by then, and Linux 6.18 queues a later timeout behind the wake-up read, so
     * the wait would never end.
     */
    @Override
    protected boolean hasTasks() {
      return (inEventLoop() && state != State.RUNNING) || super.hasTasks();
    }

    /** Netty ignores a wake-up from the loop's own thread, so that thread poses as another. */
    private void wakeItself() {
      state = State.WAKING_ITSELF;
      ioHandler().wakeup();
      state = State.ENDING;
    }

    @Override
    public boolean isExecutorThread(Thread thread) {
      return super.isExecutorThread(thread) && state != State.WAKING_ITSELF;
    }
  }
}
