package io.evenkeel.netty.internal.upstream;

/**
 * How far an attempt has got. Each state leads to the next or to {@link #ENDED}. Two steps are out
 * of that order: SENT goes back to CONNECTING after a stale connection, and a TCP relay, which has
 * no response head, goes from SENT to ANSWERED.
 */
public enum AttemptState {
  /** Waiting for a lease. */
  QUEUED,
  /** It has its lease, and is waiting for a connection. */
  CONNECTING,
  /** It has its connection, and the request is on its way or has arrived. */
  SENT,
  /** The final head of the response has come. */
  RESPONDING,
  /** The response is whole, or a relay's upstream has spoken. An upload or a relay may go on. */
  ANSWERED,
  /** It holds nothing. */
  ENDED
}
