package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/** Decides where a request goes. */
public interface Routing {
  /** The destination of the first route that matches, or null if none does. */
  @Nullable Destination route(HttpRequest head, Exchange exchange) throws Refusal;

  StickyRoutes stickyRoutes();
}
