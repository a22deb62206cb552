package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.evenkeel.netty.internal.upstream.Retrier;
import io.netty.channel.EventLoop;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A retry policy's bound on a whole exchange. It looks once at half time, so that an upstream is
 * blamed only if it had the whole request for the whole second half.
 */
final class TotalDeadline {
  private final ProxyExchange exchange;
  private final Retrier retrier;
  private final Backpressure backpressure;
  private final EventLoop loop;
  private final long halfNanos;
  private final long due;
  private Deadline timer;

  TotalDeadline(
      ProxyExchange exchange,
      Retrier retrier,
      Backpressure backpressure,
      EventLoop loop,
      Duration total) {
    this.exchange = exchange;
    this.retrier = retrier;
    this.backpressure = backpressure;
    this.loop = loop;
    this.halfNanos = total.toNanos() / 2;
    this.due = loop.ticker().nanoTime() + total.toNanos();
    this.timer = Deadline.after(loop, halfNanos, this::atHalfTime);
  }

  long nanosLeft() {
    return due - loop.ticker().nanoTime();
  }

  void cancel() {
    timer.cancel();
  }

  private void atHalfTime() {
    if (retrier.lease() == null) {
      // A request that left the queue any later would only waste an upstream's time.
      exchange.abandon(Cause.OVERLOAD);
      return;
    }
    Attempt asked = backpressure.clientOwesBody() ? null : retrier.oldestSent();
    ClientStream stream = asked == null ? null : asked.stream();
    timer = Deadline.after(loop, halfNanos, () -> atEnd(asked, stream));
  }

  /** An attempt that has reconnected since half time has another stream. */
  private void atEnd(@Nullable Attempt asked, @Nullable ClientStream stream) {
    if (asked != null && asked.stream() == stream) {
      retrier.end(asked, Cause.DEADLINE_MISSED);
    }
    exchange.abandon(Cause.DEADLINE_PASSED);
  }
}
