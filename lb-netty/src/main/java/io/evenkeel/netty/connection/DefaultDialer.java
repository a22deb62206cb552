package io.evenkeel.netty.connection;

import io.evenkeel.netty.internal.dial.AddressCache;
import io.evenkeel.netty.internal.dial.Handshakes;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.function.Function;

/**
 * Gives the internal dialer its public type, so that the internal class need not know that type.
 */
final class DefaultDialer extends SocketDialer implements Dialer {
  DefaultDialer(
      Duration timeout,
      Handshakes handshakes,
      Handshakes http1Handshakes,
      AddressCache names,
      Function<EventLoop, Channel> tcpSockets) {
    super(timeout, handshakes, http1Handshakes, names, tcpSockets);
  }
}
