package io.evenkeel.netty.connection;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.dns.NameResolver;
import io.evenkeel.netty.internal.channel.NettyVersion;
import io.evenkeel.netty.internal.dial.AddressCache;
import io.evenkeel.netty.internal.dial.Handshakes;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.tls.ClientTls;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.ApplicationProtocolNames;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to open a connection to an upstream.
 *
 * <pre>{@code
 * Dialer dialer = Dialer.builder().connectTimeout(Duration.ofMillis(500)).build();
 * HealthChecker probe = TcpProbe.builder().dialer(dialer).build(group);
 * Backend backend = Backend.builder().dialer(dialer).build(pool);
 * }</pre>
 *
 * <p>Thread-safe, and holds nothing that needs closing.
 */
public sealed interface Dialer permits DefaultDialer {
  /** Starts from the default settings. */
  static Builder builder() {
    NettyVersion.requireSupported();
    return new Builder();
  }

  /**
   * Connects, trying each address of a host name in turn, and shakes hands. Call it on {@code
   * loop}, and add your handlers in a listener of the result: that runs before anything is read.
   *
   * @return the channel, which the caller must close. Cancelling abandons the attempt.
   */
  io.netty.util.concurrent.Future<Channel> dial(EventLoop loop, Upstream upstream);

  /** Collects the settings. Not thread-safe. */
  final class Builder {
    private Duration connectTimeout = Duration.ofSeconds(2);
    private @Nullable ClientTls tls;
    private boolean http2;
    private int streamsPerConnection = Http2ClientConnection.DEFAULT_STREAMS;
    private int proxyProtocol;
    private NameResolver resolver = NameResolver.system();

    private Function<EventLoop, Channel> tcpSockets = SocketDialer::newTcpSocket;

    private Builder() {}

    /** Lets tests dial over simulated sockets. */
    Builder tcpSockets(Function<EventLoop, Channel> sockets) {
      tcpSockets = sockets;
      return this;
    }

    /** How long it may take to resolve the name, connect and shake hands. Default 2 s. */
    public Builder connectTimeout(Duration timeout) {
      connectTimeout = Checks.positive("the connect timeout", timeout);
      return this;
    }

    /** What looks up host names. Default: {@link NameResolver#system()}. */
    public Builder resolver(NameResolver resolver) {
      this.resolver = requireNonNull(resolver);
      return this;
    }

    /** Speaks TLS to the upstreams. Default: cleartext. */
    public Builder tls(ClientTls tls) {
      this.tls = requireNonNull(tls);
      return this;
    }

    /**
     * Speaks HTTP/2: by ALPN with TLS, and by prior knowledge without. Default: HTTP/1.1, or raw
     * bytes for a TCP proxy.
     */
    public Builder http2(boolean http2) {
      this.http2 = http2;
      return this;
    }

    /**
     * The most HTTP/2 streams on one connection, from 1 to 1,024, unless the upstream allows fewer.
     * Further ones open another connection. Default 100.
     */
    public Builder streamsPerConnection(int streams) {
      streamsPerConnection = HttpLimits.checkStreams(streams);
      return this;
    }

    /**
     * Begins each connection with a PROXY header of version 1 or 2. Such a connection serves one
     * request or relay, and cannot be warm. Default: none.
     */
    public Builder proxyProtocol(int version) {
      proxyProtocol = Checks.between("the PROXY protocol's version", 1, 2, version);
      return this;
    }

    /** Makes a dialer with the current settings. */
    public Dialer build() {
      Handshakes http1 = handshakes(false);
      return new DefaultDialer(
          connectTimeout,
          http2 ? handshakes(true) : http1,
          http1,
          new AddressCache(resolver, System::nanoTime),
          tcpSockets);
    }

    private Handshakes handshakes(boolean forHttp2) {
      List<String> protocols = forHttp2 ? List.of(ApplicationProtocolNames.HTTP_2) : List.of();
      return new Handshakes(
          proxyProtocol,
          tls == null ? null : tls.handlers(protocols),
          forHttp2 ? streamsPerConnection : 0);
    }
  }
}
