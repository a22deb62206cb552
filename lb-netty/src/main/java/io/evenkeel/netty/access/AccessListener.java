package io.evenkeel.netty.access;

/**
 * Hears of each HTTP exchange or TCP connection as it ends.
 *
 * <pre>{@code
 * HttpProxy.builder().pool(pool).accessListener(access -> queue.offer(access)).build();
 * }</pre>
 */
@FunctionalInterface
public interface AccessListener {
  /**
   * Called once for each, on its event loop, so it must not block: hand the argument to another
   * thread for writing. An exception is logged and harms nothing.
   */
  void onEnd(Access access);
}
