package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.channel.Channel;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One generation of a TCP proxy's settings. A connection refers to it only until it has its route.
 *
 * @param listeners by route, and empty if nobody listens
 */
public record TcpSettings(
    List<Route> routes,
    Function<Channel, @Nullable String> hashKey,
    long tunnelNanos,
    Map<String, AccessListener> listeners,
    OpenClients clients,
    Budget budget) {

  /**
   * The backend for connections whose TLS server name matches the pattern. A null pattern matches
   * every connection.
   */
  public record Route(@Nullable HostPattern pattern, PoolBackend backend, Headroom headroom) {
    public Route(@Nullable HostPattern pattern, PoolBackend backend) {
      this(pattern, backend, new Headroom());
    }
  }

  boolean routesByName() {
    return routes.get(0).pattern != null;
  }

  @Nullable Route routeFor(@Nullable String serverName) {
    for (Route route : routes) {
      if (route.pattern == null
          || (serverName != null && route.pattern.matches(HostPattern.nameOf(serverName)))) {
        return route;
      }
    }
    return null;
  }
}
