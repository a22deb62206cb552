package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets in only requests with a valid JSON Web Token in {@code Authorization: Bearer}.
 *
 * <pre>{@code
 * Filter login = Jwt.builder(JwtKeys.url(jwks), "https://login.test").audience("api").build();
 * }</pre>
 *
 * <p>It checks the signature (RSA, ECDSA or HMAC), the issuer, the audience, {@code exp}, which a
 * token must have, and {@code nbf}. Others get 401 with {@code WWW-Authenticate}. Later filters
 * find the claims in {@link #CLAIMS}, or as {@code {jwt.sub}} in a template. Thread-safe.
 */
public final class Jwt implements Filter {
  /** The attribute that holds a verified token's claims, as JSON values. */
  public static final Key<Map<String, Object>> CLAIMS = Key.named("jwt claims");

  private static final String SCHEME = "Bearer ";

  private final TokenCheck check;

  private Jwt(TokenCheck check) {
    this.check = check;
  }

  /** Starts a filter for tokens whose {@code iss} is exactly this issuer. */
  public static Builder builder(JwtKeys keys, String issuer) {
    return new Builder(requireNonNull(keys), Checks.notBlank("the issuer", issuer));
  }

  @Override
  public void apply(Exchange exchange) {
    List<String> given = exchange.headers().getAll(HttpHeaderNames.AUTHORIZATION);
    if (given.size() > 1) {
      // The upstream might go by the one that was not checked.
      refuse(exchange, "the request has several Authorization headers");
    } else if (given.isEmpty()
        || !given.get(0).regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      exchange
          .refuse(HttpResponseStatus.UNAUTHORIZED, "the request has no bearer token")
          .set(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    } else {
      String token = given.get(0).substring(SCHEME.length()).strip();
      exchange.waitFor(check.check(token), verdict -> follow(verdict, exchange));
    }
  }

  private static void follow(TokenCheck.Verdict verdict, Exchange exchange) {
    if (verdict.claims() != null) {
      exchange.setAttribute(CLAIMS, verdict.claims());
    } else if (verdict.flaw() != null) {
      refuse(exchange, verdict.flaw());
    } else {
      exchange.refuse(HttpResponseStatus.SERVICE_UNAVAILABLE, "the keys for tokens cannot be read");
    }
  }

  private static void refuse(Exchange exchange, String flaw) {
    exchange
        .refuse(HttpResponseStatus.UNAUTHORIZED, flaw)
        .set(
            HttpHeaderNames.WWW_AUTHENTICATE,
            "Bearer error=\"invalid_token\", error_description=\"" + flaw + "\"");
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final JwtKeys keys;
    private final String issuer;
    private final Set<String> audiences = new HashSet<>();
    private Duration leeway = Duration.ofSeconds(5);

    private Builder(JwtKeys keys, String issuer) {
      this.keys = keys;
      this.issuer = issuer;
    }

    /**
     * A name that {@code aud} must hold. Each call adds an alternative. Without any, only tokens
     * that name no audience are valid.
     */
    public Builder audience(String audience) {
      audiences.add(Checks.notBlank("the audience", audience));
      return this;
    }

    /** How far the issuer's clock may be off, in whole seconds. Default 5 s. */
    public Builder leeway(Duration skew) {
      leeway = Checks.notNegative("the leeway", skew);
      return this;
    }

    /** Makes the filter. */
    public Jwt build() {
      return new Jwt(new TokenCheck(keys, issuer, audiences, leeway));
    }
  }
}
