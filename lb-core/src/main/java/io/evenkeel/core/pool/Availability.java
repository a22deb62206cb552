package io.evenkeel.core.pool;

/**
 * Whether a member can take a lease now. {@link Selector#refresh} derives it from the member's tier
 * and load, so any value may follow any other.
 */
enum Availability {
  /** The member is in the serving tier and below {@code max-in-flight}. */
  USABLE,
  /** The member is at {@code max-in-flight}, in any tier but {@link Tier#NEVER}. */
  FULL,
  /** The member is in {@link Tier#NEVER}, or has room but is not in the serving tier. */
  OUT_OF_SERVICE
}
