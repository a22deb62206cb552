package io.evenkeel.netty.internal;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The two addresses of a client's connection as the client sees them: those in its PROXY header if
 * it came with one, and otherwise the socket's.
 */
public record ClientEnds(InetSocketAddress source, InetSocketAddress destination) {
  private static final AttributeKey<ClientEnds> PROXIED =
      AttributeKey.valueOf(ClientEnds.class, "proxied");

  /** Null if the channel has no IP addresses. */
  public static @Nullable ClientEnds of(Channel channel) {
    if (channel.hasAttr(PROXIED)) {
      return channel.attr(PROXIED).get();
    }
    return channel.remoteAddress() instanceof InetSocketAddress remote
            && channel.localAddress() instanceof InetSocketAddress local
        ? new ClientEnds(remote, local)
        : null;
  }

  /** The client's IP address, or null if it has none. */
  public static @Nullable InetAddress address(Channel channel) {
    ClientEnds ends = of(channel);
    return ends == null ? null : ends.source.getAddress();
  }

  public void attachTo(Channel channel) {
    channel.attr(PROXIED).set(this);
  }
}
