package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.Deadline;

/**
 * Keeps each side of an exchange to the speed of the other, and runs the timeout of whichever is
 * keeping the other waiting.
 */
final class Pace {
  private final ClientEdge client;
  private final Upload upload;
  private final long clientNanos;
  private final long upstreamNanos;

  Pace(ClientEdge client, Upload upload, long clientNanos, long upstreamNanos) {
    this.client = client;
    this.upload = upload;
    this.clientNanos = clientNanos;
    this.upstreamNanos = upstreamNanos;
  }

  /** After the request has moved. Once it has ended, reading on is what notices a close. */
  void followUpstream(UpstreamEdge upstream) {
    client.setReading(upload.hasEnded() || upstream.isWritable());
    restartTimer(upstream);
  }

  /** After the response has moved. */
  void followClient(UpstreamEdge upstream) {
    upstream.setReading(client.isWritable());
    restartTimer(upstream);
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
