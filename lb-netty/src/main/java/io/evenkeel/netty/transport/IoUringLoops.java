package io.evenkeel.netty.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/**
 * A group of io_uring loops that can be shut down safely.
 *
 * <p>Netty 4.2.21 can free the buffer of a loop's wake-up read while the kernel has yet to complete
 * that read, which corrupts the native heap. A last moment of I/O lets it complete.
 */
final class IoUringLoops extends MultiThreadIoEventLoopGroup {
  IoUringLoops(int threads, ThreadFactory factory, IoHandlerFactory handlers) {
    super(threads, factory, handlers);
  }

  @Override
  protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... unused) {
    return new SingleThreadIoEventLoop(this, executor, handlers) {
      @Override
      protected void run() {
        super.run();
        if (!isShutdown()) {
          for (Future<?> end = schedule(() -> {}, 20, MILLISECONDS); !end.isDone(); runAllTasks()) {
            runIo();
          }
        }
      }
    };
  }
}
