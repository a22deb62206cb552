package io.evenkeel.netty.access;

/**
 * Is told of each HTTP exchange or TCP connection when it has ended.
 *
 * <pre>{@code
 * HttpProxy.builder().pool(pool).accessListener(access -> queue.offer(access)).build();
 * }</pre>
 */
@FunctionalInterface
public interface AccessListener {
  /**
   * Called once for each exchange or connection, after the last byte for the client has been
   * written to the socket, or when it no longer can be. It runs on the client's event loop, so it
   * must not block: hand the argument to another thread for writing. An exception is logged and
   * harms nothing.
   */
  void onEnd(Access access);
}
