package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollTcpInfo;
import io.netty.channel.uring.IoUringSocketChannel;
import io.netty.channel.uring.IoUringTcpInfo;
import org.jspecify.annotations.Nullable;

/** The parts of the kernel's {@code TCP_INFO} for a connection that the timeouts need. */
record TcpState(int state, int retransmits, long millisSinceLastSend) {
  private static final int CLOSE = 7;

  /** Returns null unless the channel is an active TCP socket on epoll or io_uring. */
  static @Nullable TcpState of(Channel channel) {
    if (!channel.isActive()) {
      return null;
    }
    if (channel instanceof EpollSocketChannel socket) {
      EpollTcpInfo info = socket.tcpInfo();
      return new TcpState(info.state(), info.retransmits(), info.lastDataSent());
    }
    boolean onIoUring =
        channel.getClass().getName().equals("io.netty.channel.uring.IoUringSocketChannel");
    return onIoUring ? OnIoUring.of(channel) : null;
  }

  boolean isClosed() {
    return state == CLOSE;
  }

  /**
   * A separate class, so that the optional io_uring classes are loaded only when they are in use.
   */
  private static final class OnIoUring {
    static TcpState of(Channel channel) {
      IoUringTcpInfo info = ((IoUringSocketChannel) channel).tcpInfo();
      return new TcpState(info.state(), info.retransmits(), info.lastDataSent());
    }
  }
}
