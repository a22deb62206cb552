package io.evenkeel.netty.http.filter;

import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_ALLOW_CREDENTIALS;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_ALLOW_HEADERS;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_ALLOW_METHODS;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_EXPOSE_HEADERS;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_MAX_AGE;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_REQUEST_HEADERS;
import static io.netty.handler.codec.http.HttpHeaderNames.ACCESS_CONTROL_REQUEST_METHOD;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets pages from other origins call the proxy's routes (cross-origin resource sharing).
 *
 * <pre>{@code
 * HttpProxy.builder().filter(Cors.builder(List.of("https://app.test")).credentials(true).build());
 * }</pre>
 *
 * <p>Wherever it is added, it runs before all other filters. So it answers a preflight before any
 * of them asks for a login, and its headers are on their error responses too. A route's policy wins
 * over the proxy's. Immutable.
 */
public final class Cors implements Filter {
  private static final Key<Cors> APPLIED = Key.named("cors policy");
  private static final Set<String> ALWAYS_ALLOWED =
      Set.of("accept", "accept-language", "content-language");

  private final AllowedOrigins origins;
  private final List<String> methods;
  private final List<String> headers;
  private final String exposed;
  private final boolean credentials;
  private final long maxAgeSeconds;

  private Cors(Builder builder) {
    origins = builder.origins;
    methods = builder.methods;
    headers = builder.headers;
    exposed = String.join(", ", builder.exposed);
    credentials = builder.credentials;
    maxAgeSeconds = builder.maxAge.toSeconds();
  }

  /**
   * Starts a policy for these origins: {@code https://app.test}, {@code https://*.app.test} for its
   * subdomains, or {@code *} for all.
   */
  public static Builder builder(Collection<String> origins) {
    return new Builder(new AllowedOrigins(origins));
  }

  @Override
  public void apply(Exchange exchange) {
    if (exchange.attribute(APPLIED).isPresent()) {
      return;
    }
    exchange.setAttribute(APPLIED, this);
    HttpHeaders request = exchange.headers();
    String origin = request.get(HttpHeaderNames.ORIGIN);
    String method = request.get(ACCESS_CONTROL_REQUEST_METHOD);
    String allowed = origin != null && origins.contains(origin) ? origin : null;
    if (origin == null || method == null || !exchange.method().equals(HttpMethod.OPTIONS)) {
      exchange.onResponse(response -> grantReading(response.headers(), allowed));
      return;
    }
    List<String> asked = HopByHop.tokens(request, ACCESS_CONTROL_REQUEST_HEADERS);
    if (allowed == null || !allowsMethod(method) || !asked.stream().allMatch(this::allowsHeader)) {
      varyByPreflight(
          exchange.refuse(HttpResponseStatus.FORBIDDEN, "the CORS policy forbids the request"));
      return;
    }
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.NO_CONTENT, Unpooled.EMPTY_BUFFER);
    HttpHeaders granted = response.headers();
    grant(granted, allowed);
    granted.set(
        ACCESS_CONTROL_ALLOW_METHODS, methods.isEmpty() ? method : String.join(", ", methods));
    if (!asked.isEmpty()) {
      granted.set(ACCESS_CONTROL_ALLOW_HEADERS, String.join(", ", asked));
    }
    varyByPreflight(granted.set(ACCESS_CONTROL_MAX_AGE, maxAgeSeconds));
    exchange.respond(response);
  }

  private boolean allowsMethod(String method) {
    return methods.isEmpty() || methods.contains(method);
  }

  private boolean allowsHeader(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return headers.isEmpty() || headers.contains(lower) || ALWAYS_ALLOWED.contains(lower);
  }

  private static void varyByPreflight(HttpHeaders response) {
    response.set(
        HttpHeaderNames.VARY,
        "Origin, Access-Control-Request-Method, Access-Control-Request-Headers");
  }

  /** What the upstream granted is replaced, so that this policy alone decides. */
  private void grantReading(HttpHeaders response, @Nullable String origin) {
    response.remove(ACCESS_CONTROL_ALLOW_ORIGIN).remove(ACCESS_CONTROL_ALLOW_CREDENTIALS);
    if (!origins.isEverybody()) {
      Vary.add(response, "Origin");
    } else if (origin == null) {
      grantReading(response, "*"); // a cache may give this response to a page too
      return;
    }
    if (origin != null) {
      grant(response, origin);
      if (!exposed.isEmpty()) {
        response.add(ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
      }
    }
  }

  private void grant(HttpHeaders response, String origin) {
    response.set(ACCESS_CONTROL_ALLOW_ORIGIN, origins.isEverybody() ? "*" : origin);
    if (credentials) {
      response.set(ACCESS_CONTROL_ALLOW_CREDENTIALS, "true");
    }
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final AllowedOrigins origins;
    private List<String> methods = List.of();
    private List<String> headers = List.of();
    private List<String> exposed = List.of();
    private boolean credentials;
    private Duration maxAge = Duration.ofMinutes(10);

    private Builder(AllowedOrigins origins) {
      this.origins = origins;
    }

    /** The methods that a preflight may ask for. Default, and for {@code *}: any. */
    public Builder methods(Collection<String> allowed) {
      methods = unlessAny(allowed, method -> HttpSyntax.method(method).name());
      return this;
    }

    /** The request headers that a preflight may ask for. Default, and for {@code *}: any. */
    public Builder headers(Collection<String> allowed) {
      headers =
          unlessAny(
              allowed, name -> HttpSyntax.token("header name", name).toLowerCase(Locale.ROOT));
      return this;
    }

    private static List<String> unlessAny(Collection<String> listed, UnaryOperator<String> parse) {
      if (listed.isEmpty()) {
        throw new IllegalArgumentException("the list is empty; leave it out to allow any");
      }
      return listed.contains("*") ? List.of() : listed.stream().map(parse).toList();
    }

    /** The response headers that a page may read, beyond the few that it always may. */
    public Builder exposeHeaders(Collection<String> names) {
      exposed = names.stream().map(name -> HttpSyntax.token("header name", name)).toList();
      return this;
    }

    /**
     * Whether pages may send cookies and read the response. Default false.
     *
     * @throws IllegalArgumentException with the origin {@code *}
     */
    public Builder credentials(boolean allowed) {
      if (allowed && origins.isEverybody()) {
        throw new IllegalArgumentException(
            "the origin * cannot go with credentials, or any site could act as your users; list the origins");
      }
      credentials = allowed;
      return this;
    }

    /** How long a browser may keep the answer to a preflight. Default 10 min. */
    public Builder maxAge(Duration age) {
      maxAge = Checks.notNegative("max-age", age);
      return this;
    }

    /** Makes the filter. */
    public Cors build() {
      return new Cors(this);
    }
  }
}
