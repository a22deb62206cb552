package io.evenkeel.gateway.config;

import org.jspecify.annotations.Nullable;

/** The {@code admin} section. */
public record AdminPlan(Bind bind, @Nullable String token) {
  static AdminPlan of(Value value) {
    Section admin = value.section("bind", "token");
    Bind bind = Bind.of(admin.required("bind")).forAdmin();
    String token = admin.optional("token").map(Value::secret).orElse(null);
    if (token != null && !token.matches("[\\x21-\\x7e]{16,}")) {
      throw admin
          .required("token")
          .error("the token needs at least 16 ASCII characters, and no space");
    }
    if (token == null && !bind.isLocal()) {
      throw bind.place().error("an admin listener beyond loopback needs a 'token'");
    }
    return new AdminPlan(bind, token);
  }

  /** Without the token. */
  @Override
  public String toString() {
    return bind + (token == null ? "" : ", with a token");
  }
}
