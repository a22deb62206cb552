package io.evenkeel.netty.internal.stream;

import io.evenkeel.netty.internal.channel.Sockets;

/** What ended a stream, a relay or an attempt. It states a fact, and {@code Blame} judges it. */
public enum Cause {
  /** Everything was passed on. */
  COMPLETED,

  // The proxy gave the work up.

  /** The client left or is at fault, another attempt won, or the proxy is shutting down. */
  CANCELLED,
  /** A response came, and was dropped for a retry or because a filter failed on it. */
  RESPONSE_DISCARDED,
  /** The upstream was drained past its deadline or turned unhealthy, or a relay grew too old. */
  EVICTED,
  /** A relay was silent both ways for too long. */
  IDLE_TIMEOUT,
  /** A deadline passed that the client chose, or that left the upstream little time. */
  DEADLINE_PASSED,
  OUT_OF_MEMORY,
  OUT_OF_SOCKETS,
  /** The application's code or the proxy's own threw. */
  INTERNAL_ERROR,

  // The pool gave no lease.

  NO_UPSTREAM,
  OVERLOAD,

  // No connection was made.

  NAME_NOT_RESOLVED,
  CONNECT_REFUSED,
  UNROUTABLE,
  CONNECT_TIMEOUT,
  TLS_UNTRUSTED,
  TLS_FAILED,

  // The peer broke the stream off.

  /** An HTTP/2 peer refused the stream, or its GOAWAY excluded it. */
  NOT_PROCESSED,
  /** An HTTP/2 peer reset the stream with CANCEL. */
  STREAM_CANCELLED,
  /** The connection ended before the first byte of a message, or a relay's upstream reset it. */
  CONNECTION_LOST,
  /** The same, on a connection that had been idle, and that the upstream was free to close. */
  STALE_CONNECTION,
  /** The connection ended, and another of its streams has already reported that. */
  LOSS_ALREADY_REPORTED,
  /** An HTTP/2 upstream broke off after a head that was larger than it is known to take. */
  HEAD_TOO_LARGE,

  /** An upstream that was to speak HTTP/2 did not take HTTP/1.1 for a WebSocket. */
  UPGRADE_FAILED,

  /** The upstream is the listener that a relay's client came to. */
  LOOP,
  /** The message began, and did not end. */
  INCOMPLETE,
  MALFORMED,

  // The upstream was silent.

  RESPONSE_TIMEOUT,
  /** The same, within a body of unknown length, which may be an event stream with no news. */
  QUIET_STREAM,
  /** The retry policy's deadline passed, and the upstream had the request for half of it. */
  DEADLINE_MISSED;

  /** What an exception in a pipeline means: {@code ifPeers}, unless it is this process's own. */
  public static Cause of(Throwable failure, Cause ifPeers) {
    if (Sockets.isOutOfMemory(failure)) {
      return OUT_OF_MEMORY;
    }
    return Sockets.isCausedByPeer(failure) ? ifPeers : INTERNAL_ERROR;
  }
}
