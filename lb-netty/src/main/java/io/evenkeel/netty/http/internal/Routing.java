package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.http.exchange.Exchange;

/** Decides where a request goes. */
@FunctionalInterface
public interface Routing {
  /** Finds the destination, or says why the request has none. */
  Destination route(Exchange exchange) throws Refusal;
}
