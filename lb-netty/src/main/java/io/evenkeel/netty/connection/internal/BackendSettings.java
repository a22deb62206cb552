package io.evenkeel.netty.connection.internal;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/** What {@link Backend.Builder} collected. */
public record BackendSettings(
    SocketDialer dialer,
    long responseNanos,
    long idleNanos,
    int attempts,
    ToIntFunction<Upstream> warmConnections,
    List<EventLoop> warmLoops,
    IntFunction<Outcome> statusOutcomes) {

  /** One loop's share of an upstream's warm connections. The remainder falls on varying loops. */
  int warmShare(EventLoop loop, Upstream upstream) {
    int index = warmLoops.indexOf(loop);
    if (index < 0) {
      return 0;
    }
    int loops = warmLoops.size();
    int place = Math.floorMod(index + upstream.hashCode(), loops);
    int count = Math.max(0, warmConnections.applyAsInt(upstream));
    return count / loops + (place < count % loops ? 1 : 0);
  }
}
