package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.HttpRequest;

/** Decides where a request goes. */
@FunctionalInterface
public interface Routing {
  /** Finds the destination, which may be {@link Destination#NONE}, or refuses the request. */
  Destination route(HttpRequest head, Exchange exchange) throws Refusal;
}
