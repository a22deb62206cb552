package io.evenkeel.core.pool;

/** Receives changes in a pool's membership and in its members' health. */
@FunctionalInterface
public interface PoolListener {
  /**
   * Called for one event at a time, in order, with no lock held, on a thread that used the pool.
   * That may be an event loop, so it must not block. An exception is logged and otherwise ignored.
   */
  void onChange(PoolEvent event);
}
