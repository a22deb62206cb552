package io.evenkeel.gateway.exit;

import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;

/**
 * Ends the process when an event loop dies. Netty does not replace the loop, and goes on handing it
 * a share of the new connections.
 */
public final class EventLoopWatch {
  private EventLoopWatch() {}

  public static void watch(EventLoopGroup group) {
    // The group's own future would complete only when all of its loops have ended.
    for (EventExecutor loop : group) {
      loop.terminationFuture().addListener(EventLoopWatch::onEnd);
    }
  }

  /** The future succeeds after a shutdown, and otherwise fails with what killed the loop. */
  private static void onEnd(Future<?> termination) {
    if (!termination.isSuccess()) {
      Exit.because(Reason.EVENT_LOOP_DIED, termination.cause());
    }
  }
}
