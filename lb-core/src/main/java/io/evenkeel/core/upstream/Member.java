package io.evenkeel.core.upstream;

/**
 * A live, read-only view of an upstream in a pool.
 *
 * <p>Any thread may read it. Inside a strategy its values hold still, because the pool's lock is
 * held; elsewhere each is current, but two of them may be from different moments.
 */
public interface Member {
  /** The upstream, as last given to the pool. */
  Upstream upstream();

  /** How many leases are open, from the pick to the completion. */
  int inFlight();

  /**
   * The weight that a strategy should balance by. It is above zero whenever the member is usable.
   */
  double effectiveWeight();

  /**
   * Whether the pool would grant a lease on it now. That is false at {@code max-in-flight}, and
   * true of an ejected or unchecked member while no other can serve.
   */
  boolean isUsable();

  /** Its standing in the pool, whatever its load. */
  MemberState state();

  /** Why it is in that state, in words for an operator. */
  String reason();
}
