package io.evenkeel.netty.connection.internal;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.dns.internal.KnownNames;
import io.evenkeel.netty.internal.ProxyError;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;

/** The dialer. */
public final class SocketDialer implements Dialer {
  private final Duration timeout;
  private final KnownNames names;

  public SocketDialer(Duration timeout, KnownNames names) {
    this.timeout = timeout;
    this.names = names;
  }

  @Override
  public io.netty.util.concurrent.Future<Channel> dial(EventLoop loop, Upstream upstream) {
    if (!loop.inEventLoop()) {
      throw new IllegalStateException("dial must be called on the event loop that it is given");
    }
    Dial dial = new Dial(loop, timeout);
    InetSocketAddress address = (InetSocketAddress) upstream.address();
    if (address.isUnresolved()) {
      names
          .addresses(address.getHostString())
          .whenCompleteAsync(
              (found, failure) -> {
                if (failure != null) {
                  dial.fail(requireNonNullElse(failure.getCause(), failure));
                } else {
                  dial.connect(
                      found.stream()
                          .map(ip -> new InetSocketAddress(ip, address.getPort()))
                          .toList());
                }
              },
              loop);
    } else {
      dial.connect(List.of(address));
    }
    return dial.result();
  }

  /** Whether the channel leads to an address that the upstream's name no longer has. */
  boolean isOutdated(Upstream upstream, Channel channel) {
    return upstream.address() instanceof InetSocketAddress address
        && address.isUnresolved()
        && channel.remoteAddress() instanceof InetSocketAddress remote
        && names.hasLeft(address.getHostString(), remote.getAddress());
  }

  /** What a failed dial means. */
  static ProxyError classify(Throwable failure) {
    if (failure instanceof ConnectTimeoutException) {
      return ProxyError.CONNECT_TIMEOUT;
    }
    if (failure instanceof UnknownHostException) {
      return ProxyError.NAME_NOT_RESOLVED;
    }
    if (failure instanceof NoRouteToHostException) {
      return ProxyError.UNROUTABLE;
    }
    // Native transports report exhausted ports only in words.
    if (failure instanceof ChannelException
        || failure instanceof BindException
        || Text.of(failure).contains("Cannot assign requested address")) {
      return ProxyError.OUT_OF_SOCKETS;
    }
    return failure instanceof IOException ? ProxyError.CONNECT_REFUSED : ProxyError.INTERNAL;
  }
}
