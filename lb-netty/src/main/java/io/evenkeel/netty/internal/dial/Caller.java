package io.evenkeel.netty.internal.dial;

import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a connection is opened, as a PROXY header would tell it.
 *
 * @param client the client's addresses, or null if it has none, as on a Unix socket
 */
public record Caller(boolean isProxy, @Nullable ClientAddresses client) {
  /**
   * The proxy itself, as the caller of a probe, a warm connection or a shared HTTP/2 connection.
   */
  public static final Caller PROXY = new Caller(true, null);

  public static Caller of(Channel client) {
    return new Caller(false, ClientAddresses.of(client));
  }
}
