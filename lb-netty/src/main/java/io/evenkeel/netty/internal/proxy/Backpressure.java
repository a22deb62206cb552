package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.stream.Stream;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.evenkeel.netty.internal.upstream.Retrier;
import java.util.List;

/**
 * Keeps each side of an exchange to the speed of the other, and runs the timeout of whichever side
 * is keeping the other waiting.
 */
final class Backpressure {
  private final ServerStream client;
  private final ReplayBuffer body;
  private final Retrier retrier;
  private final long clientNanos;
  private final long upstreamNanos;
  private boolean silenceAllowed;

  Backpressure(
      ServerStream client,
      ReplayBuffer body,
      Retrier retrier,
      long clientNanos,
      long upstreamNanos) {
    this.client = client;
    this.body = body;
    this.retrier = retrier;
    this.clientNanos = clientNanos;
    this.upstreamNanos = upstreamNanos;
  }

  /** While no attempt takes the body. Once it has ended, reading goes on to notice a close. */
  static void pauseIfFull(ServerStream client, ReplayBuffer body) {
    client.setReading(body.hasEnded() || !body.isFull());
  }

  /**
   * From now on either side may be silent for as long as it likes. The timeouts then only end a
   * client that does not read, and an upstream whose connection is dead.
   */
  void allowSilence() {
    silenceAllowed = true;
  }

  /** Call after either side has moved. */
  void apply() {
    if (retrier.oldestSent() == null) {
      return;
    }
    List<Attempt> attempts = retrier.attempts();
    // The fastest attempt sets the pace. There are several only while the body is small.
    boolean upstreamKeepsUp = false;
    for (int index = 0; index < attempts.size(); index++) {
      ClientStream upstream = attempts.get(index).stream();
      upstreamKeepsUp |= upstream != null && upstream.isWritable();
    }
    boolean clientKeepsUp = client.isWritable();
    boolean waitsForClient =
        !clientKeepsUp || (!silenceAllowed && clientOwesBody() && upstreamKeepsUp);

    client.setReading(body.hasEnded() || upstreamKeepsUp);
    runTimeout(client, waitsForClient, clientNanos);
    for (int index = 0; index < attempts.size(); index++) {
      ClientStream upstream = attempts.get(index).stream();
      if (upstream != null) {
        upstream.setReading(clientKeepsUp);
        if (silenceAllowed && !waitsForClient) {
          upstream.setLivenessTimeout(upstreamNanos);
        } else {
          runTimeout(upstream, !waitsForClient, upstreamNanos);
        }
      }
    }
  }

  boolean clientOwesBody() {
    return !body.hasEnded() && !client.isBodyWithheld();
  }

  private static void runTimeout(Stream side, boolean isAwaited, long nanos) {
    if (isAwaited) {
      side.setTimeout(nanos);
    } else {
      side.clearTimeout();
    }
  }
}
