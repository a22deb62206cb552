package io.evenkeel.core.pool;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;

/**
 * One unit of load on one member, from before the connect until the work has ended.
 *
 * <p>Every lease must be completed or closed, or its member looks busy for ever. Every method may
 * be called on any thread. The first completion wins, and later ones do nothing.
 */
public interface Lease extends AutoCloseable {
  /** The member that this lease loads. */
  Member member();

  /** Where to send the work. */
  default Upstream upstream() {
    return member().upstream();
  }

  /**
   * Says that the upstream has begun a good answer: a response head, or a TCP connect. It is
   * optional, and matters for long work: the latency is measured, and an ejected member's trial is
   * settled, here instead of at the end.
   */
  void responded();

  /** Passes on a figure from the upstream, such as its own load, to {@link Member#report}. */
  <T> void report(Key<T> key, T value);

  /** Ends the lease, and tells the pool how the work went. */
  void complete(Outcome outcome);

  /** Ends the lease as {@link Outcome#CANCELLED}, unless it has been completed. */
  @Override
  default void close() {
    complete(Outcome.CANCELLED);
  }
}
