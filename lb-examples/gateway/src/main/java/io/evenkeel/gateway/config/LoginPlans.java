package io.evenkeel.gateway.config;

import io.evenkeel.netty.http.filter.ForwardAuth;
import io.evenkeel.netty.http.filter.Jwt;
import io.evenkeel.netty.http.filter.JwtKeys;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the filters that decide who may come in. */
final class LoginPlans {
  private LoginPlans() {}

  static FilterPlan jwt(Value value) {
    Section section = value.section("jwks", "issuer", "audience", "leeway");
    Value source = section.required("jwks");
    boolean remote = source.text().contains("://");
    JwtKeys fresh =
        source.blame(
            () -> remote ? JwtKeys.url(URI.create(source.text())) : JwtKeys.file(source.path()));
    String issuer = section.required("issuer").text();
    List<String> audiences = section.optional("audience").map(Value::texts).orElse(List.of());
    Optional<Duration> leeway = section.optional("leeway").map(Value::duration);
    String identity = "jwks " + source.text();
    return new FilterPlan(
        "jwt",
        (parts, owner) -> {
          // Fetched keys outlive a reload, so that one during an outage of their server locks
          // nobody out.
          Jwt.Builder jwt =
              Jwt.builder(remote ? parts.shared(identity, JwtKeys.class, fresh) : fresh, issuer);
          audiences.forEach(jwt::audience);
          leeway.ifPresent(jwt::leeway);
          return List.of(jwt.build());
        });
  }

  static FilterPlan forwardAuth(Value value, Map<String, PoolPlan> pools) {
    Section section = value.section("pool", "path", "copy-headers");
    String pool = PoolPlan.named(section.required("pool"), pools).name();
    ForwardAuth.Builder auth = ForwardAuth.builder();
    section
        .set("path", Value::text, auth::path)
        .set("copy-headers", Value::texts, auth::copyHeaders);
    return new FilterPlan(
        "forward-auth", (parts, owner) -> List.of(auth.build(parts.backend(pool))));
  }
}
