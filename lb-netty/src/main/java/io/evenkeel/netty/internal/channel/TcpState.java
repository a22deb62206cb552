package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollTcpInfo;
import org.jspecify.annotations.Nullable;

/** The parts of the kernel's {@code TCP_INFO} for a connection that the timeouts need. */
record TcpState(int state, int retransmits, long millisSinceLastSend) {
  private static final int CLOSE = 7;

  /** Returns null unless the channel is an active TCP socket on epoll. */
  static @Nullable TcpState of(Channel channel) {
    if (!(channel instanceof EpollSocketChannel socket) || !socket.isActive()) {
      return null;
    }
    EpollTcpInfo info = socket.tcpInfo();
    return new TcpState(info.state(), info.retransmits(), info.lastDataSent());
  }

  boolean isClosed() {
    return state == CLOSE;
  }
}
