package io.evenkeel.benchmarks.echo;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** A way for a server to wait for its sockets. */
public enum Model {
  BLOCKING("one blocking thread"),
  POOL("a pool of " + Model.POOL_THREADS + " threads"),
  THREADS("a thread per connection"),
  VIRTUAL_THREADS("a virtual thread per connection"),
  POLL("poll"),
  EPOLL("epoll"),
  NETTY_EPOLL("epoll, through Netty"),
  IO_URING("io_uring, through Netty");

  private static final int POOL_THREADS = 200;

  private final String title;

  Model(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** How many open connections it can serve by design. The next must wait for one to close. */
  public int capacity() {
    return switch (this) {
      case BLOCKING -> 1;
      case POOL -> POOL_THREADS;
      default -> Integer.MAX_VALUE;
    };
  }

  /**
   * Serves until the process ends, on a loopback port that it tells {@code listening}.
   *
   * @throws UnsupportedOperationException if this JDK or kernel lacks the model
   */
  void serve(IntConsumer listening) throws IOException {
    switch (this) {
      case BLOCKING -> BlockingEcho.serve(Runnable::run, listening);
      case POOL -> BlockingEcho.serve(Executors.newFixedThreadPool(POOL_THREADS), listening);
      case THREADS -> BlockingEcho.serve(task -> new Thread(task).start(), listening);
      case VIRTUAL_THREADS -> BlockingEcho.serve(BlockingEcho.virtualThreads(), listening);
      case POLL -> SelectorEcho.serve("sun.nio.ch.PollSelectorProvider", listening);
      case EPOLL -> SelectorEcho.serve("sun.nio.ch.EPollSelectorProvider", listening);
      case NETTY_EPOLL -> NettyEcho.serveOnEpoll(listening);
      case IO_URING -> NettyEcho.serveOnIoUring(listening);
    }
  }
}
