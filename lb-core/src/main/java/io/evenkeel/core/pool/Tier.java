package io.evenkeel.core.pool;

/**
 * Groups of members, in order of preference. A tier serves only when the earlier tiers have no
 * member for the request.
 */
enum Tier {
  /** Available members, and ejected members whose trial request is due. */
  TRUSTED,
  /** Members whose first probe has not ended. */
  UNCHECKED,
  /** Ejected members with no trial due. */
  EJECTED,
  /** Unhealthy members, if the health check fails open. */
  FAILING_OPEN,
  /**
   * Members that get no lease: all other unhealthy ones, and draining, disabled or removed ones.
   */
  NEVER
}
