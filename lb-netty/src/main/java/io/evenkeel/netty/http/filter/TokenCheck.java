package io.evenkeel.netty.http.filter;

import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import io.evenkeel.core.internal.Text;
import java.text.ParseException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides on one request's token. It holds all that needs Nimbus, so that {@code Jwt} loads
 * without.
 */
final class TokenCheck {
  /**
   * What came of it. Exactly one of the claims and the flaw is null, unless no keys could be had.
   */
  record Verdict(@Nullable Map<String, Object> claims, @Nullable String flaw) {
    static final Verdict NO_KEYS = new Verdict(null, null);

    static Verdict invalid(String flaw) {
      return new Verdict(null, flaw);
    }
  }

  private final JwtKeys keys;
  private final boolean hasAudience;
  private final DefaultJWTClaimsVerifier<SecurityContext> claimsVerifier;

  TokenCheck(JwtKeys keys, String issuer, Set<String> audiences, Duration leeway) {
    this.keys = keys;
    this.hasAudience = !audiences.isEmpty();
    // Nimbus asks these sets whether they hold null, which Set.of refuses to answer.
    this.claimsVerifier =
        new DefaultJWTClaimsVerifier<>(
            hasAudience ? new HashSet<>(audiences) : null,
            new JWTClaimsSet.Builder().issuer(issuer).build(),
            new HashSet<>(Set.of("exp")),
            null);
    claimsVerifier.setMaxClockSkew((int) Math.min(Integer.MAX_VALUE, leeway.toSeconds()));
  }

  /** The stage is complete on return, unless keys have to be read. It never fails. */
  CompletableFuture<Verdict> check(String text) {
    SignedJWT token;
    JWTClaimsSet claims;
    try {
      token = SignedJWT.parse(text); // which refuses the algorithm "none"
      claims = token.getJWTClaimsSet();
    } catch (ParseException | RuntimeException malformed) {
      return CompletableFuture.completedFuture(Verdict.invalid("the token is not a signed JWT"));
    }
    return keys.current()
        .thenCompose(
            first -> {
              if (first.isEmpty() || first.get().hasSigned(token)) {
                return CompletableFuture.completedFuture(
                    first.isEmpty() ? Verdict.NO_KEYS : judge(claims));
              }
              // The issuer may have rotated its keys.
              return keys.renewed()
                  .thenApply(
                      next ->
                          !next.equals(first) && next.orElseThrow().hasSigned(token)
                              ? judge(claims)
                              : Verdict.invalid("the signature is not valid"));
            });
  }

  private Verdict judge(JWTClaimsSet claims) {
    // A token that names its audience is for nobody else (RFC 7519 4.1.3).
    if (!hasAudience && !claims.getAudience().isEmpty()) {
      return Verdict.invalid("the token is for an audience, and none is configured");
    }
    try {
      claimsVerifier.verify(claims, null);
    } catch (BadJWTException refused) {
      // Its message names the claim, and stands between quotes in a header.
      return Verdict.invalid(Text.of(refused).replaceAll("[^\\w .:,\\[\\]-]", "?"));
    }
    return new Verdict(Collections.unmodifiableMap(claims.toJSONObject()), null);
  }
}
