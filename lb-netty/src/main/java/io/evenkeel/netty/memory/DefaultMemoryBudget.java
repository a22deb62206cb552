package io.evenkeel.netty.memory;

import io.evenkeel.netty.internal.memory.Budget;

/**
 * Gives the internal budget its public type, so that the internal class need not know that type.
 */
final class DefaultMemoryBudget extends Budget implements MemoryBudget {
  static final DefaultMemoryBudget SHARED = new DefaultMemoryBudget(Budget.defaultLimit());

  DefaultMemoryBudget(long limit) {
    super(limit);
  }
}
