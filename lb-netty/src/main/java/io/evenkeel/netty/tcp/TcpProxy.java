package io.evenkeel.netty.tcp;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.internal.DefaultBackends;
import io.evenkeel.netty.connection.internal.PoolBackend;
import io.evenkeel.netty.internal.NettyVersion;
import io.evenkeel.netty.internal.OpenClients;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Relays each client connection to one upstream.
 *
 * <pre>{@code
 * TcpProxy proxy = TcpProxy.builder().pool(pool).build();
 * new ServerBootstrap().group(group).channel(transport.serverChannelType())
 *     .childHandler(proxy.initializer()).bind("127.0.0.1", 5432).sync();
 * }</pre>
 *
 * <p>Reading pauses while the other side cannot take more, each half-close and reset is passed on,
 * and a failed connect moves to another upstream. Thread-safe.
 */
public final class TcpProxy implements AutoCloseable {
  private final PoolBackend backend;
  private final long tunnelNanos;
  private final Function<Channel, @Nullable String> hashKey;
  private final OpenClients clients;

  private TcpProxy(Builder builder) {
    DefaultBackends defaults = new DefaultBackends();
    PoolBackend chosen = defaults.resolve(builder.backend, builder.pool);
    if (chosen == null) {
      throw new IllegalStateException("a TCP proxy needs a pool or a backend");
    }
    backend = chosen;
    tunnelNanos = builder.tunnelTimeout.toNanos();
    hashKey = builder.hashKey;
    clients = new OpenClients(defaults::close);
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    NettyVersion.requireSupported();
    return new Builder();
  }

  /** A child handler for any number of server bootstraps. */
  public ChannelInitializer<Channel> initializer() {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        channel.pipeline().addLast(newHandler());
      }
    };
  }

  /** A handler for the end of one client's pipeline. It takes, and releases, {@link ByteBuf}s. */
  public ChannelHandler newHandler() {
    return new TcpSession(backend, hashKey, tunnelNanos, clients);
  }

  /**
   * Serves on for {@code delay}, then refuses new connections, and resets those still open {@code
   * grace} later. The host's listeners, groups, pools and backends stay as they are.
   *
   * @return a stage that completes when the last connection has closed
   */
  public CompletionStage<Void> shutdown(Duration delay, Duration grace) {
    return clients.shutdown(delay, grace);
  }

  /** Shuts down with no delay and no grace. Does not wait. */
  @Override
  public void close() {
    shutdown(Duration.ZERO, Duration.ZERO);
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private @Nullable UpstreamPool pool;
    private @Nullable Backend backend;
    private Function<Channel, @Nullable String> hashKey = channel -> null;
    private Duration tunnelTimeout = Duration.ofHours(1);

    private Builder() {}

    /** Where connections go, through a default backend that ends with the proxy. */
    public Builder pool(UpstreamPool pool) {
      this.pool = requireNonNull(pool);
      this.backend = null;
      return this;
    }

    /** Where connections go. The proxy never closes it. */
    public Builder backend(Backend backend) {
      this.backend = requireNonNull(backend);
      return this;
    }

    /** What consistent hashing chooses by. It runs on event loops, and may return null. */
    public Builder hashKey(Function<Channel, @Nullable String> key) {
      hashKey = requireNonNull(key);
      return this;
    }

    /** Makes the client's address the key for consistent hashing, as an HTTP proxy spells it. */
    public Builder hashByClientAddress() {
      return hashKey(
          channel ->
              channel.remoteAddress() instanceof InetSocketAddress remote
                  ? IpLiterals.format(remote.getAddress())
                  : null);
    }

    /** How long a connection may be silent both ways before it is closed. Default 1 h. */
    public Builder tunnelTimeout(Duration timeout) {
      tunnelTimeout = Checks.positive("the tunnel timeout", timeout);
      return this;
    }

    /**
     * Makes the proxy.
     *
     * @throws IllegalStateException if it has neither a pool nor a backend
     */
    public TcpProxy build() {
      return new TcpProxy(this);
    }
  }
}
