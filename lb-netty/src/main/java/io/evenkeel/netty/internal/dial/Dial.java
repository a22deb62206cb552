package io.evenkeel.netty.internal.dial;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.BudgetedReads;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.ReflectiveChannelFactory;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Opens one connection to an upstream, trying each of its addresses in turn. Confined to its event
 * loop.
 */
final class Dial {
  /** The upstream is the listener that the client came to. */
  static final class LoopException extends IOException {
    LoopException() {
      super("the upstream is the proxy's own listener");
    }
  }

  private final EventLoop loop;
  private final Duration timeout;
  private final Function<EventLoop, Channel> tcpSockets;
  private final Caller caller;
  private final BiConsumer<Channel, Promise<Channel>> handshakes;
  private final Promise<Channel> result;
  private @Nullable Channel channel;

  Dial(
      EventLoop loop,
      Duration timeout,
      Function<EventLoop, Channel> tcpSockets,
      Caller caller,
      BiConsumer<Channel, Promise<Channel>> handshakes) {
    this.handshakes = handshakes;
    this.loop = loop;
    this.caller = caller;
    this.tcpSockets = tcpSockets;
    this.timeout = timeout;
    this.result = loop.newPromise();
    Future<?> timer =
        loop.schedule(
            () -> fail(new ConnectTimeoutException("not connected in " + Text.of(timeout))),
            timeout.toNanos(),
            NANOSECONDS);
    result.addListener(
        done -> {
          timer.cancel(false);
          if (!done.isSuccess() && channel != null) {
            Sockets.reset(channel);
          }
        });
  }

  Promise<Channel> result() {
    return result;
  }

  void fail(Throwable cause) {
    result.tryFailure(cause);
  }

  void connect(List<? extends SocketAddress> addresses) {
    connect(addresses, 0);
  }

  private void connect(List<? extends SocketAddress> addresses, int index) {
    if (result.isDone()) {
      return;
    }
    boolean last = index == addresses.size() - 1;
    Channel socket;
    SocketAddress address = addresses.get(index);
    try {
      if (address instanceof UnixDomainSocketAddress unix) {
        address = Transport.of(loop).unixAddress(unix.getPath());
      }
      if (caller.wouldLoopAt(address)) {
        throw new LoopException();
      }
      socket =
          address instanceof InetSocketAddress
              ? tcpSockets.apply(loop)
              : newSocket(Transport.of(loop).unixChannelType());
    } catch (LoopException | RuntimeException failure) {
      fail(failure);
      return;
    }
    Sockets.keepAlive(socket);
    BudgetedReads.install(socket);
    // Stay open after a failed write, to read a response that the upstream sent before closing.
    socket.config().setAutoClose(false);
    // A silent address must leave time for the next one. The last gets all the time that remains.
    long share = Math.min(Integer.MAX_VALUE, Math.max(1, timeout.toMillis() / addresses.size()));
    socket.config().setConnectTimeoutMillis(last ? 0 : (int) share);
    ChannelFuture registered = loop.register(socket);
    if (registered.cause() != null) {
      fail(registered.cause());
      return;
    }
    channel = socket;
    socket
        .connect(address)
        .addListener(
            connected -> {
              if (connected.isSuccess() && !result.isDone()) {
                handshake(socket);
                return;
              }
              socket.close();
              if (!last) {
                connect(addresses, index + 1);
              } else if (connected.cause() != null) {
                fail(connected.cause());
              }
            });
  }

  private void handshake(Channel socket) {
    try {
      handshakes.accept(socket, result);
    } catch (RuntimeException failure) {
      fail(failure);
    }
  }

  static Channel newSocket(Class<? extends Channel> type) {
    return new ReflectiveChannelFactory<>(type).newChannel();
  }
}
