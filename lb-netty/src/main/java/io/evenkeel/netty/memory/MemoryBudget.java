package io.evenkeel.netty.memory;

import io.evenkeel.netty.internal.memory.Budget;

/**
 * Bounds what proxies hold for their peers: heads, bodies that wait, and output that has not been
 * sent.
 *
 * <pre>{@code
 * MemoryBudget budget = MemoryBudget.of(64 << 20);
 * HttpProxy proxy = HttpProxy.builder().memoryBudget(budget).pool(pool).build();
 * }</pre>
 *
 * <p>As it runs short, its proxies stop keeping bodies for retries, then read in smaller pieces,
 * then abort the transfers that hold the most and have been stalled for longest, and finally refuse
 * new work with 503. None of that counts against an upstream.
 *
 * <p>Thread-safe, and holds nothing that needs closing.
 */
public sealed interface MemoryBudget permits DefaultMemoryBudget {
  /**
   * The budget of every proxy that is given no other. Its limit starts as {@link #defaultLimit()}.
   * There is one per JVM, because direct memory has one limit per JVM.
   */
  static MemoryBudget shared() {
    return DefaultMemoryBudget.SHARED;
  }

  /**
   * A separate budget, which any number of proxies may share.
   *
   * @throws IllegalArgumentException if it is less than 1 MiB
   */
  static MemoryBudget of(long bytes) {
    return new DefaultMemoryBudget(bytes);
  }

  /** A quarter of the JVM's limit on its heap or on direct memory, whichever is lower. */
  static long defaultLimit() {
    return Budget.defaultLimit();
  }

  /** The limit, in bytes. */
  long limit();

  /** How many bytes are held now. A burst of reads can take it past the limit for a moment. */
  long used();

  /**
   * How many client connections the proxies on this budget may have together, unless they set a
   * limit of their own. It follows the budget and the process's limit on descriptors.
   */
  int defaultMaxConnections();

  /**
   * Changes the limit, also for work in flight.
   *
   * @throws IllegalArgumentException if it is less than 1 MiB
   */
  void resize(long bytes);
}
