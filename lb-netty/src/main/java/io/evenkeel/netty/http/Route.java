package io.evenkeel.netty.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.Destination;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which requests go to one pool, and through which filters. A request must meet every condition
 * given. Several hosts, path prefixes or methods are alternatives, of which one must match.
 *
 * <pre>{@code
 * Route canary = Route.builder().host("*.api.test").pathPrefix("/v1").header("x-canary", "1").to(next);
 * }</pre>
 *
 * <p>Immutable.
 */
public final class Route {
  private final String name;
  final @Nullable UpstreamPool pool;
  private final @Nullable Backend backend;
  private final @Nullable RequestKey hashKey;
  final List<Filter> filters;
  private final Duration responseTimeout;
  private final Duration idleTimeout;
  private final @Nullable RetryPolicy retry;
  private final @Nullable Hedging hedging;
  private final boolean idempotent;
  private final int priority;
  final List<HostPattern> hosts;
  final List<List<String>> pathPrefixes;
  private final List<HttpMethod> methods;
  private final List<Header> headers;
  private final List<Predicate<Exchange>> predicates;

  private record Header(AsciiString name, String value) {}

  private Route(Builder builder, @Nullable UpstreamPool pool, @Nullable Backend backend) {
    this.name = requireNonNullElse(builder.name, pool == null ? "-" : pool.name());
    filters = List.copyOf(builder.filters);
    responseTimeout = builder.responseTimeout;
    idleTimeout = builder.idleTimeout;
    retry = builder.retry;
    hedging = builder.hedging;
    idempotent = builder.idempotent;
    priority = builder.priority;
    this.pool = pool;
    this.backend = backend;
    hashKey = builder.hashKey;
    hosts = List.copyOf(builder.hosts);
    pathPrefixes = List.copyOf(builder.pathPrefixes);
    methods = List.copyOf(builder.methods);
    headers = List.copyOf(builder.headers);
    predicates = List.copyOf(builder.predicates);
  }

  /** Starts a route that matches every request. */
  public static Builder builder() {
    return new Builder();
  }

  /** The route's name in logs and meters. */
  public String name() {
    return name;
  }

  Destination destination(
      DefaultBackends defaults, @Nullable RequestKey usualKey, @Nullable AccessListener listener) {
    return new Destination(
        name,
        defaults.resolve(backend, pool),
        filters,
        hashKey != null ? hashKey : usualKey,
        responseTimeout.toNanos(),
        idleTimeout.toNanos(),
        retry == null ? null : ((RetryRules.Source) retry).rules(),
        hedging,
        idempotent,
        priority,
        listener,
        new Headroom());
  }

  /** Whether the path may decide if this route matches. A predicate is assumed to read it. */
  boolean readsPath() {
    return !pathPrefixes.isEmpty() || !predicates.isEmpty();
  }

  boolean matchesMethodAndHeaders(HttpRequest head) {
    for (int index = 0; index < headers.size(); index++) {
      Header header = headers.get(index);
      if (!head.headers().contains(header.name, header.value, false)) {
        return false;
      }
    }
    // Some frameworks serve "post" as POST, so that must not skip the route either.
    for (int index = 0; index < methods.size(); index++) {
      if (methods.get(index).name().equalsIgnoreCase(head.method().name())) {
        return true;
      }
    }
    return methods.isEmpty();
  }

  boolean meetsPredicates(Exchange exchange) {
    for (int index = 0; index < predicates.size(); index++) {
      if (!predicates.get(index).test(exchange)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return "route " + name;
  }

  /**
   * Collects the settings. A condition that no request could meet is refused with an {@link
   * UnmatchableConditionException}. Not thread-safe.
   */
  public static final class Builder {

    private final List<HostPattern> hosts = new ArrayList<>();
    private final List<List<String>> pathPrefixes = new ArrayList<>();
    private final List<HttpMethod> methods = new ArrayList<>();
    private final List<Header> headers = new ArrayList<>();
    private final List<Predicate<Exchange>> predicates = new ArrayList<>();
    private final List<Filter> filters = new ArrayList<>();
    private Duration responseTimeout = Duration.ZERO;
    private Duration idleTimeout = Duration.ZERO;
    private @Nullable RetryPolicy retry;
    private @Nullable Hedging hedging;
    private boolean idempotent;
    private int priority;
    private @Nullable String name;
    private @Nullable RequestKey hashKey;

    private Builder() {}

    /** The route's name in logs and meters. Default: the pool's name. */
    public Builder name(String name) {
      this.name = Text.printable(Checks.notBlank("a route's name", name));
      return this;
    }

    /**
     * Matches the request's host, whatever its case and port. {@code *.a.test} takes subdomains.
     * Each call adds an alternative.
     */
    public Builder host(String host) {
      hosts.add(Conditions.host(host));
      return this;
    }

    /**
     * Matches whole segments of the decoded path: {@code /v1} takes {@code /v1/x}, but not {@code
     * /v10}. Each call adds an alternative. Upstreams disagree on where a dot segment leads, so a
     * path with one gets 400 if it could decide whether this route takes the request.
     */
    public Builder pathPrefix(String prefix) {
      pathPrefixes.add(PathSegments.ofPrefix(prefix));
      return this;
    }

    /** Matches the request's method, whatever its case. Each call adds an alternative. */
    public Builder method(String method) {
      methods.add(Conditions.method(method));
      return this;
    }

    /**
     * Matches if a header of this name, in any case, has exactly this value.
     *
     * @throws UnmatchableConditionException also if the route asks for another value of it
     */
    public Builder header(String name, String value) {
      Header wanted = new Header(AsciiString.of(name), Conditions.headerValue(name, value));
      for (Header earlier : headers) {
        if (earlier.name.contentEqualsIgnoreCase(name) && !earlier.value.equals(wanted.value)) {
          throw new UnmatchableConditionException(
              "two values of the header " + name, "give each value a route, or use when()");
        }
      }
      headers.add(wanted);
      return this;
    }

    /**
     * Matches by the application's own predicate, if the other conditions hold. It runs on event
     * loops, so it must not block. It never sees a path with a dot segment, which gets 400.
     */
    public Builder when(Predicate<Exchange> condition) {
      predicates.add(requireNonNull(condition));
      return this;
    }

    /**
     * What consistent hashing chooses by. Default: the proxy's {@link HttpProxy.Builder#hashKey}.
     */
    public Builder hashKey(RequestKey key) {
      hashKey = requireNonNull(key);
      return this;
    }

    /** Adds a filter. A route's filters run in order, after the proxy's. */
    public Builder filter(Filter filter) {
      filters.add(requireNonNull(filter));
      return this;
    }

    /** Overrides the backend's {@link Backend.Builder#responseTimeout}. */
    public Builder responseTimeout(Duration timeout) {
      responseTimeout = Checks.positive("the response timeout", timeout);
      return this;
    }

    /**
     * Overrides the proxy's {@link HttpProxy.Builder#idleTimeout} for as long as an exchange lasts.
     */
    public Builder idleTimeout(Duration timeout) {
      idleTimeout = Checks.positive("the idle timeout", timeout);
      return this;
    }

    /** Overrides the backend's {@link Backend.Builder#retry}. The budget stays the backend's. */
    public Builder retry(RetryPolicy retry) {
      this.retry = requireNonNull(retry);
      return this;
    }

    /**
     * Overrides the pool's {@link UpstreamPool.Builder#hedging}. The route then has a budget of its
     * own, and a delay that follows its own latencies.
     */
    public Builder hedging(Hedging hedging) {
      this.hedging = requireNonNull(hedging);
      return this;
    }

    /**
     * Says that every request on this route is safe to send twice whatever its method, as gRPC
     * reads are. They are then retried and hedged as a GET is. Default: the method decides.
     */
    public Builder idempotent(boolean safe) {
      idempotent = safe;
      return this;
    }

    /**
     * When requests must wait for the pool, a higher priority is served first and a lower one is
     * shed first. Default 0.
     */
    public Builder priority(int priority) {
      this.priority = priority;
      return this;
    }

    /**
     * Makes a route whose filters respond, or choose the backend. If none does, the client gets
     * 404.
     */
    public Route build() {
      return new Route(this, null, null);
    }

    /** Makes a route to a pool, through a default backend that ends with the proxy. */
    public Route to(UpstreamPool pool) {
      return new Route(this, pool, null);
    }

    /** Makes a route to a backend. The proxy never closes it. */
    public Route to(Backend backend) {
      return new Route(this, backend.pool(), backend);
    }
  }
}
