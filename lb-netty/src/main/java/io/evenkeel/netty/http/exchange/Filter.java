package io.evenkeel.netty.http.exchange;

/**
 * Looks at a request's head before it is forwarded, and may change it, respond to it or hold it.
 *
 * <pre>{@code
 * Filter auth = exchange -> exchange.waitFor(
 *     tokens.verify(exchange.headers().get("authorization")),
 *     valid -> {
 *       if (!valid) {
 *         exchange.respond(HttpResponseStatus.UNAUTHORIZED);
 *       }
 *     });
 * }</pre>
 */
@FunctionalInterface
public interface Filter {
  /**
   * Called on the client's event loop, so it must not block, and on several loops at once. If it
   * throws, the client gets 502.
   */
  void apply(Exchange exchange);
}
