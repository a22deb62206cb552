package io.evenkeel.netty.tcp;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.channel.NettyVersion;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.ReplaceableInitializer;
import io.evenkeel.netty.internal.ingress.IngressPipeline;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.TcpSession;
import io.evenkeel.netty.internal.proxy.TcpSettings;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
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
  private record Generation(
      Builder source,
      TcpSettings settings,
      IngressPipeline ingress,
      Consumer<Channel> initializer) {}

  private final DefaultBackends defaults = new DefaultBackends();
  private final OpenClients clients = new OpenClients(defaults::close);
  private volatile Generation current;

  private TcpProxy(Builder builder) {
    current = generation(builder);
  }

  /**
   * Returns a builder that holds this proxy's settings as they are now, for {@link #reconfigure}.
   */
  public Builder toBuilder() {
    return new Builder(current.source);
  }

  /**
   * Replaces all settings by the builder's in one step. Open connections go on under the old ones.
   *
   * @throws IllegalStateException if the builder leaves out TLS or an address list that is in
   *     force, without {@link Builder#allowDowngrade}; nothing has then changed
   */
  public synchronized void reconfigure(Builder settings) {
    if (!settings.allowsDowngrade) {
      IngressPipeline.requireNoOmissions(
          ((IngressPipeline) settings.ingress).omissionsFrom(current.ingress));
    }
    Generation next = generation(settings);
    next.ingress.takeOverFrom(current.ingress);
    current = next;
  }

  private Generation generation(Builder builder) {
    if (builder.pool == null && builder.backend == null && builder.byServerName.isEmpty()) {
      throw new IllegalStateException("a TCP proxy needs a pool, a backend or a route");
    }
    IngressPipeline ingress = (IngressPipeline) builder.ingress;
    if (!builder.alpn.isEmpty() && !ingress.terminatesTls()) {
      throw new IllegalStateException("ALPN needs an ingress that terminates TLS");
    }
    PoolBackend fallback = defaults.resolve(builder.backend, builder.pool);
    List<TcpSettings.Route> routes = new ArrayList<>(builder.byServerName);
    if (fallback != null) {
      routes.add(new TcpSettings.Route(null, fallback));
    }
    Stream<String> names = routes.stream().map(route -> route.backend().pool().name());
    TcpSettings settings =
        new TcpSettings(
            List.copyOf(routes),
            builder.hashKey,
            builder.tunnelTimeout.toNanos(),
            AccessListeners.byRoute(builder.listeners, AccessListeners.TCP, names),
            clients,
            (Budget) builder.memoryBudget);
    return new Generation(
        new Builder(builder),
        settings,
        ingress,
        ingress.initializer(
            builder.alpn,
            settings.budget(),
            channel ->
                channel
                    .pipeline()
                    .addLast(
                        new TcpSession(
                            settings,
                            ingress.expectsProxyHeader(channel),
                            ingress.terminatesTls()))));
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    NettyVersion.requireSupported();
    return new Builder();
  }

  /** A child handler for any number of server bootstraps. */
  public ChannelInitializer<Channel> initializer() {
    return new ReplaceableInitializer(() -> current.initializer);
  }

  /**
   * A handler for the end of one client's pipeline. It takes, and releases, {@link ByteBuf}s. Of
   * the ingress only {@code allow} and {@code deny} apply.
   */
  public ChannelHandler newHandler() {
    return new TcpSession(current.settings, channel -> current.ingress.admits(channel));
  }

  /**
   * Serves on for {@code delay}, then refuses new connections, and resets those still open {@code
   * grace} later. The application's listeners, groups, pools and backends stay as they are.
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
    private final List<TcpSettings.Route> byServerName = new ArrayList<>();
    private final List<AccessListener> listeners = new ArrayList<>();
    private Ingress ingress = Ingress.builder().build();
    private List<String> alpn = List.of();
    private MemoryBudget memoryBudget = MemoryBudget.shared();
    private @Nullable UpstreamPool pool;
    private @Nullable Backend backend;
    private Function<Channel, @Nullable String> hashKey = channel -> null;
    private Duration tunnelTimeout = Duration.ofHours(1);
    private boolean allowsDowngrade;

    private Builder() {}

    private Builder(Builder other) {
      byServerName.addAll(other.byServerName);
      listeners.addAll(other.listeners);
      ingress = other.ingress;
      alpn = other.alpn;
      memoryBudget = other.memoryBudget;
      pool = other.pool;
      backend = other.backend;
      hashKey = other.hashKey;
      tunnelTimeout = other.tunnelTimeout;
    }

    /** Where connections go, through a default backend that ends with the proxy. */
    public Builder pool(UpstreamPool pool) {
      this.pool = requireNonNull(pool);
      this.backend = null;
      return this;
    }

    /** Where connections go. The proxy never closes it. */
    public Builder backend(Backend backend) {
      carryingBytes(backend);
      this.backend = backend;
      return this;
    }

    /**
     * Sends TLS connections that ask for this name to this backend; the first match wins, and the
     * rest go to the pool or backend, if there is one. Unless the ingress terminates TLS, nothing
     * is decrypted.
     *
     * @param serverName a host name, or {@code *.a.test} for subdomains
     */
    public Builder route(String serverName, Backend backend) {
      byServerName.add(
          new TcpSettings.Route(HostPattern.parse(serverName), carryingBytes(backend)));
      return this;
    }

    /** Removes the routes added so far. The pool or backend for other connections stays. */
    public Builder clearRoutes() {
      byServerName.clear();
      return this;
    }

    private static PoolBackend carryingBytes(Backend backend) {
      PoolBackend known = (PoolBackend) backend;
      if (known.settings().dialer().speaksHttp2()) {
        throw new IllegalArgumentException(
            backend + " speaks HTTP/2, so it cannot carry a TCP relay");
      }
      return known;
    }

    /**
     * What bounds the memory held for clients and upstreams. Default: {@link
     * MemoryBudget#shared()}.
     */
    public Builder memoryBudget(MemoryBudget budget) {
      memoryBudget = requireNonNull(budget);
      return this;
    }

    /** TLS, the PROXY protocol and who may connect. Default: cleartext, for everybody. */
    public Builder ingress(Ingress ingress) {
      this.ingress = requireNonNull(ingress);
      return this;
    }

    /**
     * The protocols that the upstreams speak, best first, for clients that negotiate one by ALPN:
     * such as {@code h2}, {@code postgresql} or {@code mqtt}. The ingress must terminate TLS. A
     * client that offers none of them is relayed without an agreement. Default: none.
     */
    public Builder alpn(List<String> protocols) {
      for (String protocol : protocols) {
        if (!protocol.matches("[!-~&&[^,]]{1,255}")) {
          throw new IllegalArgumentException(
              Text.quoted(protocol)
                  + " is not one protocol's name: 1 to 255 ASCII characters, without spaces or"
                  + " commas");
        }
      }
      alpn = List.copyOf(protocols);
      return this;
    }

    /**
     * Lets {@link TcpProxy#reconfigure} drop the TLS or address lists that these settings leave
     * out. A list that is set to be empty needs no such permission. {@code toBuilder()} does not
     * carry it over.
     */
    public Builder allowDowngrade() {
      allowsDowngrade = true;
      return this;
    }

    /**
     * Adds a listener that is called when each connection has ended. Without any, nothing is
     * recorded.
     */
    public Builder accessListener(AccessListener listener) {
      listeners.add(requireNonNull(listener));
      return this;
    }

    /** What consistent hashing chooses by. It runs on event loops, and may return null. */
    public Builder hashKey(Function<Channel, @Nullable String> key) {
      hashKey = requireNonNull(key);
      return this;
    }

    /** Makes the client's address the key for consistent hashing, as an HTTP proxy writes it. */
    public Builder hashByClientAddress() {
      return hashKey(
          channel -> Ingress.clientAddress(channel).map(IpLiterals::format).orElse(null));
    }

    /** How long a connection may be silent both ways before it is closed. Default 1 h. */
    public Builder tunnelTimeout(Duration timeout) {
      tunnelTimeout = Checks.positive("the tunnel timeout", timeout);
      return this;
    }

    /**
     * Makes the proxy, which the caller must shut down or close.
     *
     * @throws IllegalStateException if it has no pool, backend or route, or has ALPN without TLS
     */
    public TcpProxy build() {
      return new TcpProxy(this);
    }
  }
}
