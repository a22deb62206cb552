package io.evenkeel.netty.internal.dial;

import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a connection is opened, as a PROXY header would tell it.
 *
 * @param client the client's addresses, or null if it has none, as on a Unix socket
 * @param listener where a relay's client connected to. Null for HTTP, whose requests count their
 *     hops.
 */
public record Caller(
    boolean isProxy, @Nullable ClientAddresses client, @Nullable SocketAddress listener) {
  /**
   * The proxy itself, as the caller of a probe, a warm connection or a shared HTTP/2 connection.
   */
  public static final Caller PROXY = new Caller(true, null, null);

  public static Caller of(Channel client) {
    return new Caller(false, ClientAddresses.of(client), null);
  }

  public static Caller ofRelay(Channel client) {
    return new Caller(false, ClientAddresses.of(client), client.localAddress());
  }

  /** Whether a connection to this address would arrive where the client's did. */
  boolean wouldLoopAt(SocketAddress upstream) {
    if (upstream instanceof InetSocketAddress to
        && listener instanceof InetSocketAddress at
        && to.getAddress().isAnyLocalAddress()) {
      return to.getPort() == at.getPort() && at.getAddress().isLoopbackAddress();
    }
    return upstream.equals(listener);
  }
}
