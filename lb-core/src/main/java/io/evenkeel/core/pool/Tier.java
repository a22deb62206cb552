package io.evenkeel.core.pool;

/** How gladly a member is used. A tier serves only when those before it have no member to offer. */
enum Tier {
  TRUSTED,
  UNCHECKED,
  EJECTED,
  FAILING_OPEN,
  NEVER
}
