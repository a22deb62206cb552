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
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.message.Cookies;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.OptionalLibrary;
import io.evenkeel.netty.internal.message.PathMatcher;
import io.evenkeel.netty.internal.message.PathRegex;
import io.evenkeel.netty.internal.message.PathSegments;
import io.evenkeel.netty.internal.message.PathTemplate;
import io.evenkeel.netty.internal.message.Query;
import io.evenkeel.netty.internal.proxy.DefaultBackends;
import io.evenkeel.netty.internal.proxy.Destination;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which requests go to one pool, and through which filters. A request must meet every condition
 * given. Several conditions of one kind, such as two hosts, are alternatives, of which one must
 * match.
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
  final PathConditions paths;
  private final List<BiPredicate<String, HttpHeaders>> parameters;
  private final @Nullable UpstreamPool fallbackPool;
  private final @Nullable Backend fallbackBackend;
  private final List<HttpMethod> methods;
  private final List<Header> headers;
  private final List<Predicate<Exchange>> predicates;

  private record Header(AsciiString name, String value) {}

  private Route(Builder builder, @Nullable UpstreamPool pool, @Nullable Backend backend) {
    this.name = requireNonNullElse(builder.name, pool == null ? "-" : pool.name());
    filters = Stream.concat(builder.addressFilters().stream(), builder.filters.stream()).toList();
    fallbackPool = builder.fallbackPool;
    fallbackBackend = builder.fallbackBackend;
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
    paths = new PathConditions(builder.pathPrefixes, builder.paths, builder.pathRegexes);
    parameters = List.copyOf(builder.parameters);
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
    List<Filter> chain = new ArrayList<>(filters);
    if (defaults.resolve(fallbackBackend, fallbackPool) instanceof Backend spare) {
      chain.add(0, Filters.fallback(spare));
    }
    return new Destination(
        name,
        defaults.resolve(backend, pool),
        CorsRouting.corsFirst(chain),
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

  /**
   * Whether a request meets its conditions, apart from any {@linkplain Builder#when predicate}. It
   * is for tools and tests, and slower than a proxy's routing.
   *
   * @param target the path and query
   * @param headers the request's, with its {@code Host}
   * @throws IllegalArgumentException if the path has a dot segment, for which a proxy would answer
   *     400 at this route
   */
  public boolean matches(String method, String target, HttpHeaders headers) {
    List<String> path = PathSegments.of(HttpSyntax.target("the target", target));
    String host = HostPattern.nameOf(headers.get(HttpHeaderNames.HOST, ""));
    if (new RouteIndex(List.of(this)).first(0, host, path) == RouteIndex.NONE
        || !matchesMethod(method)
        || !matchesValues(target, headers)) {
      return false;
    }
    if (path == null && readsPath()) {
      throw new IllegalArgumentException(PathSegments.DOT_SEGMENT);
    }
    return path == null || !paths.needsMatching() || paths.match(path, target) != null;
  }

  /** Whether the path may decide if this route matches. A predicate is assumed to read it. */
  boolean readsPath() {
    return !paths.isEmpty() || !predicates.isEmpty();
  }

  /** Whether the host, the path and the method alone decide if this route matches. */
  boolean isDecidedByRequestLine() {
    return headers.isEmpty() && parameters.isEmpty() && predicates.isEmpty();
  }

  /** Whether the conditions on headers, cookies and the query hold. */
  boolean matchesValues(String target, HttpHeaders request) {
    for (int index = 0; index < parameters.size(); index++) {
      if (!parameters.get(index).test(target, request)) {
        return false;
      }
    }
    for (int index = 0; index < headers.size(); index++) {
      Header header = headers.get(index);
      if (!request.contains(header.name, header.value, false)) {
        return false;
      }
    }
    return true;
  }

  boolean matchesMethod(String method) {
    // Some frameworks serve "post" as POST, so that must not skip the route either.
    for (int index = 0; index < methods.size(); index++) {
      if (methods.get(index).name().equalsIgnoreCase(method)) {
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
    private final List<PathTemplate> pathPrefixes = new ArrayList<>();
    private final List<PathTemplate> paths = new ArrayList<>();
    private final List<PathMatcher> pathRegexes = new ArrayList<>();
    private final List<BiPredicate<String, HttpHeaders>> parameters = new ArrayList<>();
    private @Nullable Filter allow;
    private @Nullable Filter deny;
    private @Nullable UpstreamPool fallbackPool;
    private @Nullable Backend fallbackBackend;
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
     * /v10}. It may hold variables, as a {@link #path} may. Each call adds an alternative.
     * Upstreams disagree on where a dot segment leads, so a path with one gets 400 if it could
     * decide whether this route takes the request.
     */
    public Builder pathPrefix(String prefix) {
      pathPrefixes.add(Conditions.prefix(prefix));
      return this;
    }

    /**
     * Matches the whole decoded path, with or without a final slash. A segment may hold one
     * variable, as in {@code /users/{id}/orders} or {@code /files/{name}.json}, which filters read
     * with {@link Exchange#pathVariable}. Each call adds an alternative.
     */
    public Builder path(String template) {
      paths.add(PathTemplate.whole(template));
      return this;
    }

    /**
     * Matches if the decoded path holds a match of this expression, which is in RE2's syntax. Its
     * groups are path variables, by name and by number. Each call adds an alternative.
     *
     * @throws IllegalStateException without the dependency {@code com.google.re2j:re2j}
     */
    public Builder pathRegex(String regex) {
      OptionalLibrary.RE2J.requireFor("a regular expression");
      pathRegexes.add(new PathRegex(regex));
      return this;
    }

    /** Matches if a query parameter of this name has exactly this decoded value. */
    public Builder query(String name, String value) {
      Checks.notBlank("the parameter's name", name);
      requireNonNull(value);
      parameters.add((target, request) -> Query.has(target, name, value));
      return this;
    }

    /** Matches if a cookie of this name has exactly this value. */
    public Builder cookie(String name, String value) {
      HttpSyntax.token("cookie name", name);
      String octets = HttpSyntax.headerValue(value);
      if (value.contains(";")) {
        throw new IllegalArgumentException("a cookie's value cannot hold a semicolon");
      }
      parameters.add((target, request) -> Cookies.values(request, name).anyMatch(octets::equals));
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

    /** Refuses clients outside these ranges with 403; see {@link Filters#allow}. */
    public Builder allow(Collection<String> ranges) {
      allow = Filters.allow(ranges);
      return this;
    }

    /** Refuses clients in these ranges with 403, even if they are also allowed. */
    public Builder deny(Collection<String> ranges) {
      deny = Filters.deny(ranges);
      return this;
    }

    private List<Filter> addressFilters() {
      return Stream.concat(Stream.ofNullable(deny), Stream.ofNullable(allow)).toList();
    }

    /**
     * The pool for requests that the route's own cannot serve; see {@link Exchange#setFallback}.
     */
    public Builder fallback(UpstreamPool pool) {
      fallbackPool = requireNonNull(pool);
      fallbackBackend = null;
      return this;
    }

    /** The same, with a backend, which the proxy never closes. */
    public Builder fallback(Backend backend) {
      fallbackBackend = requireNonNull(backend);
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
