package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.proxy.InternalExchange;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client on one upstream by a cookie.
 *
 * <pre>{@code
 * Filter sticky = StickySessions.builder(secret).cookie("shop").build();
 * }</pre>
 *
 * <p>The cookie reveals no address, and every proxy with the same secret honours it. A session
 * waits in the pool's queue for an upstream that is only full, and keeps its side of a {@link
 * Split}. When its upstream is out of service the strategy chooses another, and the cookie is
 * replaced. A response that sets the cookie is made private to its client. Thread-safe.
 */
public final class StickySessions implements Filter {
  private static final String DEFAULT_NAME = "evenkeel";

  final SessionCookies cookies;
  private final boolean named;

  private StickySessions(Builder builder) {
    String attributes =
        "; Path="
            + builder.path
            + (builder.maxAge == null ? "" : "; Max-Age=" + Math.max(1, builder.maxAge.toSeconds()))
            + "; HttpOnly; SameSite=Lax";
    cookies = new SessionCookies(new SessionTokens(builder.secret), builder.name, attributes);
    named = !builder.name.equals(DEFAULT_NAME);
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
    InternalExchange internal = exchange instanceof InternalExchange known ? known : null;
    boolean alone = internal == null || !internal.stickyRoutes().haveSeveralScopes();
    StickyRequest request = new StickyRequest(exchange, cookies, named || alone);
    exchange.setAttribute(StickyRequest.KEY, request);
    if (internal == null) {
      request.followAny();
      exchange.onResponse(request::keepOutOfSharedCaches);
    } else {
      // Later filters may choose another pool, and earlier ones may make the response public.
      internal.beforeForward(backend -> request.followInto(backend.pool()));
      internal.afterResponseCallbacks(request::keepOutOfSharedCaches);
    }
    exchange.onResponse(request::setCookie);
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final String secret;
    private String name = DEFAULT_NAME;
    private String path = "/";
    private @Nullable Duration maxAge;

    private Builder(String secret) {
      if (secret.length() < 16) {
        throw new IllegalArgumentException("the secret must have at least 16 characters");
      }
      this.secret = secret;
    }

    /**
     * The cookie's name. Default {@code evenkeel}. Where several pools would share a name, their
     * cookies get a suffix that is derived from the pool's name.
     */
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
