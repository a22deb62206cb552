package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.http.exchange.Exchange;

/** Decides where a request goes. */
@FunctionalInterface
public interface Routing {
  /** Finds the destination, which may be {@link Destination#NONE}, or refuses the request. */
  Destination route(Exchange exchange) throws Refusal;
}
