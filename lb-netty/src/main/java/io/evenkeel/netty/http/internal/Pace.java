package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.channel.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each side of an exchange to the speed of the other, and runs the timeout of whichever is
 * keeping the other waiting.
 */
final class Pace {
  private final ClientEdge client;
  private final Upload upload;
  private long clientNanos;
  private long upstreamNanos;

  Pace(ClientEdge client, Upload upload) {
    this.client = client;
    this.upload = upload;
  }

  /** How long each side may stall, which is known once the request has its route. */
  void setTimeouts(long clientNanos, long upstreamNanos) {
    this.clientNanos = clientNanos;
    this.upstreamNanos = upstreamNanos;
  }

  /** After the request has moved. Once it has ended, reading on is what notices a close. */
  void followUpstream(@Nullable UpstreamEdge upstream) {
    if (upstream == null) {
      client.setReading(upload.hasEnded() || !upload.isFull());
    } else {
      client.setReading(upload.hasEnded() || upstream.isWritable());
      restartTimer(upstream);
    }
  }

  /** After the response has moved. */
  void followClient(@Nullable UpstreamEdge upstream) {
    if (upstream != null) {
      upstream.setReading(client.isWritable());
      restartTimer(upstream);
    }
  }

  boolean isClientTheSlowSide(UpstreamEdge upstream) {
    return !client.isWritable() || (upload.isOwed() && upstream.isWritable());
  }

  /** On expiry: whether the slow side turns out to be moving after all. */
  boolean extendIfMoving(UpstreamEdge upstream) {
    Deadline timer = client.timer();
    return isClientTheSlowSide(upstream)
        ? client.extendIfMoving(timer)
        : upstream.extendIfMoving(timer);
  }

  private void restartTimer(UpstreamEdge upstream) {
    client.timer().expireIn(isClientTheSlowSide(upstream) ? clientNanos : upstreamNanos);
  }
}
