package io.evenkeel.netty.internal.http2;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The resets that would take an upstream connection past its limits. Their streams are already
 * closed on this side. The upstream learns of that when the limits allow, or when the connection
 * closes. Confined to the event loop.
 */
final class DeferredResets {
  private static final long RETRY_INTERVAL = SECONDS.toNanos(1);

  private final Http2Connection connection;
  private final UpstreamLimits limits;
  private final Map<Integer, Long> codesByStream = new LinkedHashMap<>();
  private final Deadline retry;

  DeferredResets(Http2Connection connection, UpstreamLimits limits) {
    this.connection = connection;
    this.limits = limits;
    this.retry = new Deadline(connection.context().executor(), this::sendAllowed);
  }

  void add(int streamId, long code) {
    codesByStream.putIfAbsent(streamId, code);
    if (!retry.isSet()) {
      retry.expireIn(RETRY_INTERVAL);
    }
  }

  void cancel() {
    retry.cancel();
  }

  private void sendAllowed() {
    var ctx = connection.context();
    var each = codesByStream.entrySet().iterator();
    while (each.hasNext() && limits.allowReset(connection.now())) {
      Map.Entry<Integer, Long> reset = each.next();
      if (!connection.isExcludedByGoAway(reset.getKey())) {
        connection
            .encoder()
            .frameWriter()
            .writeRstStream(ctx, reset.getKey(), reset.getValue(), ctx.newPromise());
        connection.flushSoon();
      }
      each.remove();
    }
    if (!codesByStream.isEmpty()) {
      retry.expireIn(RETRY_INTERVAL);
    }
  }
}
