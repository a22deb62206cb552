package io.evenkeel.netty.http;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.NettyVersion;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.ReplaceableInitializer;
import io.evenkeel.netty.internal.ingress.IngressPipeline;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.Destination;
import io.evenkeel.netty.internal.proxy.HttpAcceptor;
import io.evenkeel.netty.internal.proxy.HttpSettings;
import io.evenkeel.netty.internal.proxy.Timeouts;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.ApplicationProtocolNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A reverse proxy for HTTP/1, HTTP/2, gRPC and WebSocket, balanced per request.
 *
 * <pre>{@code
 * HttpProxy proxy = HttpProxy.builder()
 *     .route(Route.builder().pathPrefix("/orders").to(orders))
 *     .pool(everythingElse)
 *     .build();
 * bootstrap.childHandler(proxy.initializer());
 * // or, behind the application's own codec and handlers:
 * pipeline.addLast(new HttpServerCodec(), myAuthHandler, proxy.newHandler());
 * }</pre>
 *
 * <p>Thread-safe. It starts no thread and runs on the event loops of its clients' channels.
 */
public final class HttpProxy implements AutoCloseable {
  private record Generation(
      Builder source,
      HttpSettings settings,
      IngressPipeline ingress,
      Consumer<Channel> initializer) {}

  private final DefaultBackends defaults = new DefaultBackends();
  private final OpenClients clients = new OpenClients(defaults::close);
  private final Supplier<HttpSettings> latest = this::latest;
  private volatile Generation current;

  private HttpProxy(Builder builder) {
    current = generation(builder);
  }

  /**
   * Returns a builder that holds this proxy's settings as they are now, for {@link #reconfigure}.
   *
   * <pre>{@code
   * proxy.reconfigure(proxy.toBuilder().clearRoutes().route(orders).route(catalog));
   * }</pre>
   */
  public Builder toBuilder() {
    return new Builder(current.source);
  }

  /**
   * Replaces all settings by the builder's in one step. Exchanges in flight finish under the old
   * ones, and open connections stay open.
   *
   * @throws IllegalStateException if the builder leaves out TLS or an address list that is in
   *     force, without {@link Builder#allowDowngrade}; nothing has then changed
   */
  public synchronized void reconfigure(Builder settings) {
    if (!settings.allowsDowngrade) {
      List<String> omitted = ((IngressPipeline) settings.ingress).omissionsFrom(current.ingress);
      if (settings.trustedProxies.omits(current.source.trustedProxies)) {
        omitted.add("trustedProxies");
      }
      IngressPipeline.requireNoOmissions(omitted);
    }
    Generation next = generation(settings);
    next.ingress.takeOverFrom(current.ingress);
    current = next;
  }

  /**
   * Replaces the routes in one step, and keeps every other setting, TLS sessions included. The pool
   * or backend for requests that no route matches stays.
   */
  public synchronized void replaceRoutes(List<Route> routes) {
    Builder next = toBuilder().clearRoutes();
    routes.forEach(next::route);
    current = new Generation(next, settingsOf(next), current.ingress, current.initializer);
  }

  private HttpSettings latest() {
    return current.settings;
  }

  private Generation generation(Builder builder) {
    HttpSettings settings = settingsOf(builder);
    IngressPipeline ingress = (IngressPipeline) builder.ingress;
    Consumer<ChannelPipeline> handlers = builder.connectionHandlers;
    return new Generation(
        new Builder(builder),
        settings,
        ingress,
        ingress.initializer(
            List.of(ApplicationProtocolNames.HTTP_2, ApplicationProtocolNames.HTTP_1_1),
            (Budget) builder.memoryBudget,
            channel -> {
              if (handlers != null) {
                handlers.accept(channel.pipeline());
              }
              HttpAcceptor.serve(channel, latest);
            }));
  }

  private HttpSettings settingsOf(Builder builder) {
    if (builder.routes.isEmpty() && builder.filters.isEmpty() && builder.defaultRoute == null) {
      throw new IllegalStateException("an HTTP proxy needs a pool, a backend, a route or a filter");
    }
    List<Route> routes = new ArrayList<>(builder.routes);
    if (builder.defaultRoute != null) {
      routes.add(builder.defaultRoute);
    }
    Map<String, AccessListener> listeners =
        AccessListeners.byRoute(
            builder.listeners, AccessListeners.HTTP, routes.stream().map(Route::name));
    Budget budget = (Budget) builder.memoryBudget;
    long idleNanos = builder.idleTimeout.toNanos();
    Router router = new Router(builder.filters, routes, builder.hashKey, defaults, listeners);
    return new HttpSettings(
        new Acceptor.Settings(
            builder.requestHeadTimeout.toNanos(),
            idleNanos,
            builder.answerHalfClosed,
            builder.streamsPerConnection,
            clients,
            budget),
        CorsRouting.arrange(builder.filters, routes, router.index),
        router,
        Destination.unrouted(listeners.get(AccessListeners.NO_ROUTE)),
        builder.trustedProxies,
        new Timeouts(builder.filterTimeout.toNanos(), idleNanos, builder.tunnelTimeout.toNanos()),
        builder.errors,
        builder.requestHandlers);
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    NettyVersion.requireSupported();
    return new Builder();
  }

  /**
   * A child handler for any number of server bootstraps. It speaks HTTP/1.0, 1.1 and 2 on one port.
   */
  public ChannelInitializer<Channel> initializer() {
    return new ReplaceableInitializer(() -> current.initializer);
  }

  /**
   * A handler for the end of one client's pipeline, behind the application's HTTP/1 codec. It takes
   * streamed and aggregated requests alike, and releases them. The application's codec then owns
   * the size limits and the time that a head may take, and of the ingress only {@code allow} and
   * {@code deny} apply.
   */
  public ChannelHandler newHandler() {
    return HttpAcceptor.behindCodec(latest, channel -> current.ingress.admits(channel));
  }

  /**
   * Serves on for {@code delay}, asking clients to close. Then closes idle and new connections,
   * lets exchanges and tunnels finish, and aborts those still open {@code grace} later. The
   * application's listeners, groups, pools and backends stay as they are.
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
    private final List<Route> routes = new ArrayList<>();
    private final List<Filter> filters = new ArrayList<>();
    private final List<AccessListener> listeners = new ArrayList<>();
    private Ingress ingress = Ingress.builder().build();
    private MemoryBudget memoryBudget = MemoryBudget.shared();
    private Duration filterTimeout = Duration.ofSeconds(10);
    private @Nullable Route defaultRoute;
    private @Nullable RequestKey hashKey;
    private AddressRanges trustedProxies = AddressRanges.NONE;
    private Duration requestHeadTimeout = Duration.ofSeconds(10);
    private Duration idleTimeout = Duration.ofSeconds(75);
    private Duration tunnelTimeout = Duration.ofHours(1);
    private boolean answerHalfClosed;
    private int streamsPerConnection = 128;
    private boolean allowsDowngrade;
    private @Nullable ErrorHandler errors;
    private @Nullable Consumer<ChannelPipeline> connectionHandlers;
    private @Nullable Consumer<ChannelPipeline> requestHandlers;

    private Builder() {}

    private Builder(Builder other) {
      routes.addAll(other.routes);
      filters.addAll(other.filters);
      listeners.addAll(other.listeners);
      ingress = other.ingress;
      memoryBudget = other.memoryBudget;
      filterTimeout = other.filterTimeout;
      defaultRoute = other.defaultRoute;
      hashKey = other.hashKey;
      trustedProxies = other.trustedProxies;
      requestHeadTimeout = other.requestHeadTimeout;
      idleTimeout = other.idleTimeout;
      tunnelTimeout = other.tunnelTimeout;
      answerHalfClosed = other.answerHalfClosed;
      streamsPerConnection = other.streamsPerConnection;
      errors = other.errors;
      connectionHandlers = other.connectionHandlers;
      requestHandlers = other.requestHandlers;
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
     * Lets {@link HttpProxy#reconfigure} drop the TLS or address lists that these settings leave
     * out. A list that is set to be empty needs no such permission. {@code toBuilder()} does not
     * carry it over.
     */
    public Builder allowDowngrade() {
      allowsDowngrade = true;
      return this;
    }

    /** Adds a filter for every request. These run in order, before routing. */
    public Builder filter(Filter filter) {
      filters.add(requireNonNull(filter));
      return this;
    }

    /**
     * Shapes every error response that the proxy makes itself, or that a filter makes with {@link
     * Exchange#refuse} or a bare status. gRPC clients get a gRPC status instead. Default: a line of
     * plain text.
     */
    public Builder errors(ErrorHandler handler) {
      errors = requireNonNull(handler);
      return this;
    }

    /**
     * Adds the application's handlers to each connection that comes through {@link
     * HttpProxy#initializer()}. Added last, they stand between TLS and the HTTP codec, and see
     * plain bytes. It is called on the connection's event loop.
     */
    public Builder connectionHandlers(Consumer<ChannelPipeline> setUp) {
      connectionHandlers = requireNonNull(setUp);
      return this;
    }

    /**
     * Gives each request, in any version of HTTP, a channel of its own with the application's
     * handlers. They read its {@code HttpRequest} and {@code HttpContent} before any filter, and
     * the response is written through them. They may respond themselves, and may fire a {@link
     * RequestAttribute}. The channel's parent is the connection. It is called on that event loop.
     */
    public Builder requestHandlers(Consumer<ChannelPipeline> setUp) {
      requestHandlers = requireNonNull(setUp);
      return this;
    }

    /** Removes the filters added so far. Those of routes stay. */
    public Builder clearFilters() {
      filters.clear();
      return this;
    }

    /**
     * Adds a listener that is called when each exchange has ended. Without any, nothing is
     * recorded.
     */
    public Builder accessListener(AccessListener listener) {
      listeners.add(requireNonNull(listener));
      return this;
    }

    /** How long a filter may wait for something before the client gets 504. Default 10 s. */
    public Builder filterTimeout(Duration timeout) {
      filterTimeout = Checks.positive("the filter timeout", timeout);
      return this;
    }

    /** Adds a route. The first that matches a request takes it. */
    public Builder route(Route route) {
      routes.add(requireNonNull(route));
      return this;
    }

    /** Removes the routes added so far. The pool or backend for other requests stays. */
    public Builder clearRoutes() {
      routes.clear();
      return this;
    }

    /**
     * Takes whatever no route matches, through a default backend that ends with the proxy. Without
     * a pool or a backend, such requests get 404.
     */
    public Builder pool(UpstreamPool pool) {
      defaultRoute = Route.builder().to(pool);
      return this;
    }

    /** Takes whatever no route matches. The proxy never closes it. */
    public Builder backend(Backend backend) {
      defaultRoute = Route.builder().to(backend);
      return this;
    }

    /**
     * The peers whose forwarding headers are trusted and kept, as addresses, CIDR blocks or {@code
     * unix}. Default: none.
     */
    public Builder trustedProxies(Collection<String> ranges) {
      trustedProxies = AddressRanges.parse(ranges);
      return this;
    }

    /** What consistent hashing chooses by, unless a route says otherwise. Default: no key. */
    public Builder hashKey(RequestKey key) {
      hashKey = requireNonNull(key);
      return this;
    }

    /** How long a request's head may take, and a new connection's first byte. Default 10 s. */
    public Builder requestHeadTimeout(Duration timeout) {
      requestHeadTimeout = Checks.positive("the request-head timeout", timeout);
      return this;
    }

    /** How long a client may do nothing, between requests or in the midst of one. Default 75 s. */
    public Builder idleTimeout(Duration timeout) {
      idleTimeout = Checks.positive("the idle timeout", timeout);
      return this;
    }

    /** How long an upgraded connection may be silent both ways. Default 1 h. */
    public Builder tunnelTimeout(Duration timeout) {
      tunnelTimeout = Checks.positive("the tunnel timeout", timeout);
      return this;
    }

    /**
     * Whether a client that half-closes after a whole request still gets its response. By default
     * it is taken to have left, since the two cannot be told apart, and its exchange is cancelled.
     * Over TLS it needs version 1.3.
     */
    public Builder answerHalfClosed(boolean answer) {
      answerHalfClosed = answer;
      return this;
    }

    /**
     * How many HTTP/2 streams a client may have open on one connection, from 1 to 1,024. Default
     * 128. An open connection keeps the limit that it began with.
     */
    public Builder streamsPerConnection(int streams) {
      streamsPerConnection = HttpLimits.checkStreams(streams);
      return this;
    }

    /**
     * Makes the proxy, which the caller must shut down or close.
     *
     * @throws IllegalStateException if it has no route, filter, pool or backend
     */
    public HttpProxy build() {
      return new HttpProxy(this);
    }
  }
}
