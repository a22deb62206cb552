package io.evenkeel.core.pool;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.Optional;

/**
 * One unit of load on one member, from before the connect until the work has ended.
 *
 * <p>Every lease must be completed or closed, or its member looks busy for ever. Every method may
 * be called on any thread. The first completion wins, and later ones do nothing.
 */
public interface Lease extends AutoCloseable {
  /** The member whose load this lease counts toward. */
  Member member();

  /** Where to send the work. */
  default Upstream upstream() {
    return member().upstream();
  }

  /**
   * Reports that the work has a connection to the upstream. This call is optional. A {@link
   * Outcome#FAILURE} after it may be the request's doing, and so ejects only a member that is worse
   * than its peers.
   */
  default void connected() {}

  /**
   * As {@link #connected}, for a connection whose bytes are only relayed. The pool takes the
   * connect as the latency, since the upstream's first byte may wait for the client's. Report that
   * byte with {@link #responded}, so that the pool can notice an upstream that accepts and then
   * hangs.
   */
  default void relayStarted() {
    responded();
  }

  /**
   * Reports that the upstream has begun a successful response, as with a response head. This call
   * is optional and matters for long requests: the pool measures the latency, and decides an
   * ejected member's trial, now instead of at completion.
   */
  void responded();

  /**
   * How much longer to wait for a response before calling {@link #tryHedge}, or -1 if this request
   * is not to be hedged. Ask only for a request that is safe to send twice, and ask again after
   * each {@code tryHedge}.
   */
  default long nanosUntilHedge() {
    return -1;
  }

  /**
   * Leases another member for the same request, if the request has waited long enough, the {@link
   * Hedging} budget allows it and the fleet is not busy. Report the first good response on its
   * lease, and then close the other: that order tells the pool that the loser has not failed.
   */
  default Optional<Lease> tryHedge() {
    return Optional.empty();
  }

  /** Passes a value from the upstream, such as its own load, to {@link Member#report}. */
  <T> void report(Key<T> key, T value);

  /** Ends the lease, and tells the pool how the work went. */
  void complete(Outcome outcome);

  /** Ends the lease as {@link Outcome#CANCELLED}, unless it has been completed. */
  @Override
  default void close() {
    complete(Outcome.CANCELLED);
  }
}
