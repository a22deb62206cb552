package io.evenkeel.netty.schedule;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.AbstractScheduledEventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.MockTicker;
import io.netty.util.concurrent.Ticker;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;

/**
 * An event loop that the test turns by hand. Netty's embedded one belongs to a single channel and
 * runs its tasks from within a write, so it cannot stand in for one that both legs share.
 */
final class VirtualLoop extends AbstractScheduledEventExecutor implements EventLoop {
  private final MockTicker clock = Ticker.newMockTicker();
  private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();

  boolean hasWork() {
    return !tasks.isEmpty() || hasScheduledTasks();
  }

  /** A real loop also returns to its sockets before its queue is empty, if that takes long. */
  void runTasks(int most) {
    for (Runnable due; (due = pollScheduledTask()) != null; ) {
      tasks.add(due);
    }
    for (int done = 0; done < most && !tasks.isEmpty(); done++) {
      tasks.remove().run();
    }
  }

  /** Negative if no timer is set. */
  long nanosToNextTimer() {
    return nextScheduledTaskNano();
  }

  void advance(long nanos) {
    clock.advance(nanos, NANOSECONDS);
  }

  @Override
  public Ticker ticker() {
    return clock;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public boolean inEventLoop(Thread thread) {
    return true;
  }

  @Override
  public EventLoopGroup parent() {
    return this;
  }

  @Override
  public EventLoop next() {
    return this;
  }

  @Override
  public ChannelFuture register(Channel channel) {
    return register(new DefaultChannelPromise(channel, this));
  }

  @Override
  public ChannelFuture register(ChannelPromise promise) {
    promise.channel().unsafe().register(this, promise);
    return promise;
  }

  @Override
  @Deprecated
  public ChannelFuture register(Channel channel, ChannelPromise promise) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isShuttingDown() {
    return false;
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return false;
  }

  @Override
  public Future<?> terminationFuture() {
    return newPromise();
  }

  @Override
  public Future<?> shutdownGracefully(long quiet, long timeout, TimeUnit unit) {
    throw new UnsupportedOperationException();
  }

  @Override
  @Deprecated
  public void shutdown() {
    throw new UnsupportedOperationException();
  }
}
