package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client on one upstream by a cookie.
 *
 * <pre>{@code
 * Filter sticky = StickySessions.builder(secret).cookie("shop").build();
 * }</pre>
 *
 * <p>The cookie reveals no address, and every proxy with the same secret honours it. When its
 * upstream is not usable the strategy chooses another, and the cookie is replaced. It names one
 * upstream, so give each pool a cookie name or path of its own. Thread-safe.
 */
public final class StickySessions implements Filter {
  private final UpstreamTokens tokens;
  private final String name;
  private final RequestKey cookie;
  private final String attributes;

  private StickySessions(Builder builder) {
    tokens = new UpstreamTokens(builder.secret);
    name = builder.name;
    cookie = RequestKey.cookie(name);
    attributes =
        "; Path="
            + builder.path
            + (builder.maxAge == null ? "" : "; Max-Age=" + Math.max(1, builder.maxAge.toSeconds()))
            + "; HttpOnly; SameSite=Lax";
  }

  /**
   * Starts from the default settings.
   *
   * @param secret at least 16 characters that nobody can guess
   */
  public static Builder builder(String secret) {
    return new Builder(secret);
  }

  @Override
  public void apply(Exchange exchange) {
    String token = cookie.of(exchange);
    Upstream known = token == null ? null : tokens.upstreamOf(token);
    if (known != null) {
      exchange.prefer(known);
    }
    String secure =
        exchange.headers().contains("x-forwarded-proto", "https", true) ? "; Secure" : "";
    exchange.onResponse(
        response ->
            exchange
                .lease()
                .map(Lease::upstream)
                .filter(served -> !served.equals(known))
                .map(served -> name + "=" + tokens.tokenOf(served) + attributes + secure)
                .ifPresent(line -> response.headers().add(HttpHeaderNames.SET_COOKIE, line)));
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final String secret;
    private String name = "evenkeel";
    private String path = "/";
    private @Nullable Duration maxAge;

    private Builder(String secret) {
      if (secret.length() < 16) {
        throw new IllegalArgumentException("the secret must have at least 16 characters");
      }
      this.secret = secret;
    }

    /** The cookie's name. Default {@code evenkeel}. */
    public Builder cookie(String name) {
      this.name = HttpSyntax.token("cookie name", name);
      return this;
    }

    /** The cookie's path. Default {@code /}. */
    public Builder path(String path) {
      if (HttpSyntax.target("the cookie's path", path).contains(";")) {
        throw new IllegalArgumentException("the cookie's path must not hold a semicolon");
      }
      this.path = path;
      return this;
    }

    /** How long the cookie lasts from when it is set. Default: the browser's session. */
    public Builder maxAge(Duration maxAge) {
      this.maxAge = Checks.positive("max-age", maxAge);
      return this;
    }

    /** Makes the filter with the current settings. */
    public StickySessions build() {
      return new StickySessions(this);
    }
  }
}
