package io.evenkeel.core.upstream;

/**
 * A member's state in its pool. Compare with {@code ==}; later versions may add states. Immutable.
 */
public final class MemberState {
  /** The member is in rotation. */
  public static final MemberState AVAILABLE = new MemberState("available");

  /** The member's first probe has not ended. It serves only if no other member can. */
  public static final MemberState UNCHECKED = new MemberState("unchecked");

  /**
   * The member fails its probes. It serves only in a pool that fails open, if no other member can.
   */
  public static final MemberState UNHEALTHY = new MemberState("unhealthy");

  /**
   * The member failed real traffic. Apart from its trial request it serves only if no other member
   * can.
   */
  public static final MemberState EJECTED = new MemberState("ejected");

  /** The application drained the member. Open leases continue, and it gets no new ones. */
  public static final MemberState DRAINING = new MemberState("draining");

  /** The member's weight is 0. */
  public static final MemberState DISABLED = new MemberState("disabled");

  /**
   * The member is not in the pool: it was removed, or is about to be added. Open leases continue.
   */
  public static final MemberState ABSENT = new MemberState("absent");

  private final String name;

  private MemberState(String name) {
    this.name = name;
  }

  /** The constant's name in lower case. */
  @Override
  public String toString() {
    return name;
  }
}
