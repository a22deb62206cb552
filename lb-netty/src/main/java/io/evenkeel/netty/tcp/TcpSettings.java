package io.evenkeel.netty.tcp;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.channel.Channel;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every connection of one TCP proxy shares. */
record TcpSettings(
    List<NamedBackend> byServerName,
    @Nullable PoolBackend fallback,
    Function<Channel, @Nullable String> hashKey,
    long tunnelNanos,
    Map<String, AccessListener> listeners,
    OpenClients clients) {

  record NamedBackend(HostPattern pattern, PoolBackend backend) {}

  @Nullable PoolBackend backendFor(@Nullable String serverName) {
    for (NamedBackend route : byServerName) {
      if (serverName != null && route.pattern.matches(HostPattern.nameOf(serverName))) {
        return route.backend;
      }
    }
    return fallback;
  }
}
