package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The two addresses of a client's connection as the client sees them: those in its PROXY header if
 * it came with one, and otherwise the socket's.
 */
public record ClientAddresses(InetSocketAddress source, InetSocketAddress destination) {
  private static final AttributeKey<ClientAddresses> PROXIED =
      AttributeKey.valueOf(ClientAddresses.class, "proxied");

  /** Returns the channel's addresses, or null if it has no IP addresses. */
  public static @Nullable ClientAddresses of(Channel channel) {
    if (channel.hasAttr(PROXIED)) {
      return channel.attr(PROXIED).get();
    }
    return channel.remoteAddress() instanceof InetSocketAddress remote
            && channel.localAddress() instanceof InetSocketAddress local
        ? new ClientAddresses(remote, local)
        : null;
  }

  /** The client's IP address, or null if it has none. */
  public static @Nullable InetAddress address(Channel channel) {
    ClientAddresses ends = of(channel);
    return ends == null ? null : ends.source.getAddress();
  }

  public void attachTo(Channel channel) {
    channel.attr(PROXIED).set(this);
  }
}
