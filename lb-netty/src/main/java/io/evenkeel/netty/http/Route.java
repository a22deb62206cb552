package io.evenkeel.netty.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.Destination;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which requests go to one pool, and through which filters. A request must meet every condition
 * given.
 *
 * <pre>{@code
 * Route canary = Route.builder().host("*.api.test").pathPrefix("/v1").header("x-canary", "1").to(next);
 * }</pre>
 *
 * <p>Immutable.
 */
public final class Route {
  private final String name;
  private final @Nullable UpstreamPool pool;
  private final @Nullable Backend backend;
  private final @Nullable RequestKey hashKey;
  private final List<Filter> filters;
  private final Duration responseTimeout;
  private final Duration idleTimeout;
  private final @Nullable RetryPolicy retry;
  final @Nullable HostPattern host;
  final @Nullable List<String> pathPrefix;
  private final List<Predicate<Exchange>> conditions;

  private Route(Builder builder, @Nullable UpstreamPool pool, @Nullable Backend backend) {
    this.name = requireNonNullElse(builder.name, pool == null ? "-" : pool.name());
    filters = List.copyOf(builder.filters);
    responseTimeout = builder.responseTimeout;
    idleTimeout = builder.idleTimeout;
    retry = builder.retry;
    this.pool = pool;
    this.backend = backend;
    hashKey = builder.hashKey;
    host = builder.host;
    pathPrefix = builder.pathPrefix;
    conditions = List.copyOf(builder.conditions);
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
        listener,
        new Headroom());
  }

  boolean meetsConditions(Exchange exchange) {
    for (int index = 0; index < conditions.size(); index++) {
      if (!conditions.get(index).test(exchange)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return "route " + name;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {

    private final List<Predicate<Exchange>> conditions = new ArrayList<>();
    private final List<Filter> filters = new ArrayList<>();
    private Duration responseTimeout = Duration.ZERO;
    private Duration idleTimeout = Duration.ZERO;
    private @Nullable RetryPolicy retry;
    private @Nullable String name;
    private @Nullable RequestKey hashKey;
    private @Nullable HostPattern host;
    private @Nullable List<String> pathPrefix;

    private Builder() {}

    /** The route's name in logs and meters. Default: the pool's name. */
    public Builder name(String name) {
      this.name = Text.printable(Checks.notBlank("a route's name", name));
      return this;
    }

    /**
     * Matches the request's host, whatever its case and port. {@code *.a.test} takes subdomains.
     */
    public Builder host(String host) {
      this.host = HostPattern.parse(host);
      return this;
    }

    /**
     * Matches whole segments of the decoded path: {@code /v1} takes {@code /v1/x}, but not {@code
     * /v10}. A proxy with such a route responds with 400 to any path with a dot segment, since
     * upstreams disagree on where that leads.
     */
    public Builder pathPrefix(String prefix) {
      pathPrefix = PathSegments.ofPrefix(prefix);
      return this;
    }

    /** Matches the request's method. */
    public Builder method(String method) {
      HttpMethod wanted = HttpSyntax.method(method);
      return when(exchange -> exchange.method().equals(wanted));
    }

    /** Matches if a header of this name, in any case, has exactly this value. */
    public Builder header(String name, String value) {
      AsciiString header = AsciiString.of(HttpSyntax.token("header name", name));
      String wanted = HttpSyntax.headerValue(value);
      return when(exchange -> exchange.headers().contains(header, wanted, false));
    }

    /** Matches by the application's own predicate. It runs on event loops, so it must not block. */
    public Builder when(Predicate<Exchange> condition) {
      conditions.add(requireNonNull(condition));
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
