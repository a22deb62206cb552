package io.evenkeel.netty.connection;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.internal.SocketDialer;
import io.evenkeel.netty.dns.NameResolver;
import io.evenkeel.netty.dns.internal.KnownNames;
import io.evenkeel.netty.internal.NettyVersion;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.time.Duration;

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
public sealed interface Dialer permits SocketDialer {
  /** Starts from the default settings. */
  static Builder builder() {
    NettyVersion.requireSupported();
    return new Builder();
  }

  /**
   * Connects, trying each address of a host name in turn. Call it on {@code loop}, and add your
   * handlers in a listener of the result: that runs before anything is read.
   *
   * @return the channel, which the caller must close. Cancelling abandons the attempt.
   */
  io.netty.util.concurrent.Future<Channel> dial(EventLoop loop, Upstream upstream);

  /** Collects the settings. Not thread-safe. */
  final class Builder {
    private Duration connectTimeout = Duration.ofSeconds(2);
    private NameResolver resolver = NameResolver.system();

    private Builder() {}

    /** How long it may take to resolve the name and connect. Default 2 s. */
    public Builder connectTimeout(Duration timeout) {
      connectTimeout = Checks.positive("the connect timeout", timeout);
      return this;
    }

    /** What looks up host names. Default: {@link NameResolver#system()}. */
    public Builder resolver(NameResolver resolver) {
      this.resolver = requireNonNull(resolver);
      return this;
    }

    /** The settings as they now stand. */
    public Dialer build() {
      return new SocketDialer(connectTimeout, new KnownNames(resolver, System::nanoTime));
    }
  }
}
