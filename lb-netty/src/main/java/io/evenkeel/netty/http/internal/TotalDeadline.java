package io.evenkeel.netty.http.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.message.ProxyError;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.Future;

/**
 * A retry policy's bound on a whole exchange. It looks once at half time, so that an upstream is
 * blamed only if it had the whole request for the whole second half.
 */
final class TotalDeadline {
  private final ProxyExchange exchange;
  private final Attempts attempts;
  private final Upload upload;
  private final EventLoop loop;
  private final long halfNanos;
  private Future<?> timer;

  TotalDeadline(
      ProxyExchange exchange, Attempts attempts, Upload upload, EventLoop loop, Duration total) {
    this.exchange = exchange;
    this.attempts = attempts;
    this.upload = upload;
    this.loop = loop;
    this.halfNanos = total.toNanos() / 2;
    this.timer = loop.schedule(this::atHalfTime, halfNanos, NANOSECONDS);
  }

  void cancel() {
    timer.cancel(false);
  }

  private void atHalfTime() {
    if (attempts.lease() == null && attempts.edge() == null) {
      // A request that left the queue any later would only waste an upstream's time.
      exchange.failed(ProxyError.OVERLOAD);
      return;
    }
    UpstreamEdge asked = upload.isOwed() ? null : attempts.edge();
    timer =
        loop.schedule(
            () -> exchange.deadlinePassed(asked != null && asked == attempts.edge()),
            halfNanos,
            NANOSECONDS);
  }
}
