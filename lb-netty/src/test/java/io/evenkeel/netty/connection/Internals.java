package io.evenkeel.netty.connection;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.function.Function;

/** The settings that the builders offer only to tests. */
public final class Internals {
  private Internals() {}

  /** Dials over other sockets than the event loop's own, such as a simulated network's. */
  public static Dialer.Builder over(Dialer.Builder dialer, Function<EventLoop, Channel> sockets) {
    return dialer.tcpSockets(sockets);
  }
}
