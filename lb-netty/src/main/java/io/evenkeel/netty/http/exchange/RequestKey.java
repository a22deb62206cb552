package io.evenkeel.netty.http.exchange;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.internal.message.Cookies;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.Query;
import io.netty.util.AsciiString;
import org.jspecify.annotations.Nullable;

/**
 * Names the group that a request belongs to, such as its user, for hashing, splits and limits.
 *
 * <pre>{@code
 * HttpProxy.builder().pool(caches).hashKey(RequestKey.header("x-user")).build();
 * }</pre>
 */
@FunctionalInterface
public interface RequestKey {
  /** The key, or null if the request has none. Called on an event loop, so it must not block. */
  @Nullable String of(Exchange exchange);

  /**
   * The {@linkplain Exchange#clientAddress() client's address}, as in RFC 5952 for IPv6. A limit
   * that is given this key counts by {@link #clientNetwork()}.
   */
  static RequestKey clientAddress() {
    return ClientKey.ADDRESS;
  }

  /**
   * The client's IPv4 address, or its IPv6 network, such as {@code 2001:db8::/64}. One subscriber
   * can use any address in such a network.
   */
  static RequestKey clientNetwork() {
    return ClientKey.NETWORK;
  }

  /** The value of the first header of this name. */
  static RequestKey header(String name) {
    AsciiString header = AsciiString.of(HttpSyntax.token("header name", name));
    return exchange -> unlessEmpty(exchange.headers().get(header));
  }

  /** The value of the first cookie of this name. */
  static RequestKey cookie(String name) {
    HttpSyntax.token("cookie name", name);
    return exchange ->
        unlessEmpty(Cookies.values(exchange.headers(), name).findFirst().orElse(null));
  }

  /**
   * The decoded value of the first query parameter of this name, unless it has a stray {@code %}.
   * Only {@code &} separates parameters.
   */
  static RequestKey query(String name) {
    Checks.notBlank("the parameter's name", name);
    return exchange -> unlessEmpty(Query.parameter(exchange.target(), name));
  }

  /**
   * Treats an empty value as no key, since it would send all requests without a real one to the
   * same upstream.
   */
  private static @Nullable String unlessEmpty(@Nullable String value) {
    return value == null || value.isEmpty() ? null : value;
  }
}
