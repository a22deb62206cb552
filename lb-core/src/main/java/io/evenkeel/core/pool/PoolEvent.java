package io.evenkeel.core.pool;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;

/**
 * A member joined, left, or changed its state or weight. It joins from {@link MemberState#ABSENT},
 * and leaves to it. Immutable.
 */
public final class PoolEvent {
  private final String pool;
  private final Member member;
  private final MemberState previousState;
  private final MemberState state;
  private final String reason;
  private final boolean drainOverdue;

  PoolEvent(
      String pool, Member member, MemberState previousState, String reason, boolean drainOverdue) {
    this.drainOverdue = drainOverdue;
    this.pool = pool;
    this.member = member;
    this.previousState = previousState;
    this.state = member.state();
    this.reason = reason;
  }

  /** The pool's name. */
  public String pool() {
    return pool;
  }

  /** The live member, which may have changed again since. */
  public Member member() {
    return member;
  }

  /** The state before the change. */
  public MemberState previousState() {
    return previousState;
  }

  /** The state after the change; the same as before if only the weight or the reason changed. */
  public MemberState state() {
    return state;
  }

  /**
   * True when the deadline of a drain has passed: holders of leases on the member should abort
   * their requests, as the proxies do.
   */
  public boolean isDrainOverdue() {
    return drainOverdue;
  }

  /** The reason for the change, in words for an operator. */
  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return "pool " + pool + ": " + member.upstream() + " is " + state + ": " + reason;
  }
}
