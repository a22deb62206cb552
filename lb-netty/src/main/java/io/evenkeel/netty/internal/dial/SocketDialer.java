package io.evenkeel.netty.internal.dial;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http2.Http2Exception;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens connections to upstreams, with their handshakes. Thread-safe. */
public abstract class SocketDialer {
  private static final Logger LOG = LoggerFactory.getLogger(SocketDialer.class);

  private final Duration timeout;
  private final Handshakes handshakes;

  /** The same, but never for HTTP/2. */
  private final Handshakes http1Handshakes;

  private final AddressCache names;
  private final Function<EventLoop, Channel> tcpSockets;

  protected SocketDialer(
      Duration timeout,
      Handshakes handshakes,
      Handshakes http1Handshakes,
      AddressCache names,
      Function<EventLoop, Channel> tcpSockets) {
    this.handshakes = handshakes;
    this.http1Handshakes = http1Handshakes;
    this.timeout = timeout;
    this.names = names;
    this.tcpSockets = tcpSockets;
  }

  /** An unregistered TCP channel of the type that the loop's transport takes. */
  public static Channel newTcpSocket(EventLoop loop) {
    return Dial.newSocket(Transport.of(loop).socketChannelType());
  }

  /** The same dialer, with other channels in the place of TCP sockets. */
  public SocketDialer over(Function<EventLoop, Channel> channels) {
    return new SocketDialer(timeout, handshakes, http1Handshakes, names, channels) {};
  }

  public io.netty.util.concurrent.Future<Channel> dial(EventLoop loop, Upstream upstream) {
    return dial(loop, upstream, Caller.PROXY);
  }

  public boolean speaksHttp2() {
    return handshakes.http2();
  }

  /**
   * Whether each connection begins with a client's PROXY header, and so cannot be shared or reused.
   */
  public boolean sendsProxyHeader() {
    return handshakes.proxyProtocol() != 0;
  }

  public io.netty.util.concurrent.Future<Channel> dial(
      EventLoop loop, Upstream upstream, Caller caller) {
    return dial(loop, upstream, caller, handshakes);
  }

  /** Opens a connection for HTTP/1.1, even if the dialer otherwise speaks HTTP/2. */
  public io.netty.util.concurrent.Future<Channel> dialHttp1(
      EventLoop loop, Upstream upstream, Caller caller) {
    return dial(loop, upstream, caller, http1Handshakes);
  }

  private io.netty.util.concurrent.Future<Channel> dial(
      EventLoop loop, Upstream upstream, Caller caller, Handshakes steps) {
    if (!loop.inEventLoop()) {
      throw new IllegalStateException("dial must be called on the event loop that it is given");
    }
    Dial dial =
        new Dial(
            loop,
            timeout,
            tcpSockets,
            caller,
            (channel, result) -> steps.perform(channel, upstream, caller, result));
    if (upstream.address() instanceof InetSocketAddress address && address.isUnresolved()) {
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
      dial.connect(List.of(upstream.address()));
    }
    return dial.result();
  }

  /** Whether the channel leads to an address that the upstream's name no longer has. */
  public boolean isOutdated(Upstream upstream, Channel channel) {
    return upstream.address() instanceof InetSocketAddress address
        && address.isUnresolved()
        && channel.remoteAddress() instanceof InetSocketAddress remote
        && names.hasLeft(address.getHostString(), remote.getAddress());
  }

  /** Logs a failed dial, and classifies its exception. */
  public static Cause causeOf(Upstream upstream, Throwable failure) {
    Cause cause = Sockets.isOutOfMemory(failure) ? Cause.OUT_OF_MEMORY : classify(failure);
    if (cause == Cause.OUT_OF_MEMORY || cause == Cause.INTERNAL_ERROR) {
      LOG.warn("Cannot connect to {}", upstream, failure);
    } else {
      LOG.debug("Cannot connect to {}: {}", upstream, Text.of(failure));
    }
    return cause;
  }

  private static Cause classify(Throwable failure) {
    if (failure instanceof DecoderException && failure.getCause() != null) {
      return classify(failure.getCause());
    }
    if (failure instanceof SSLException) {
      return failure.getCause() instanceof CertificateException
          ? Cause.TLS_UNTRUSTED
          : Cause.TLS_FAILED;
    }
    if (failure instanceof Http2Exception) {
      return Cause.MALFORMED;
    }
    if (failure instanceof Dial.LoopException) {
      return Cause.LOOP;
    }
    if (failure instanceof ConnectTimeoutException) {
      return Cause.CONNECT_TIMEOUT;
    }
    if (failure instanceof UnknownHostException) {
      return Cause.NAME_NOT_RESOLVED;
    }
    if (failure instanceof NoRouteToHostException) {
      return Cause.UNROUTABLE;
    }
    // Native transports report exhausted ports only in the exception's message.
    if (failure instanceof ChannelException
        || failure instanceof BindException
        || Text.of(failure).contains("Cannot assign requested address")) {
      return Cause.OUT_OF_SOCKETS;
    }
    return failure instanceof IOException ? Cause.CONNECT_REFUSED : Cause.INTERNAL_ERROR;
  }
}
