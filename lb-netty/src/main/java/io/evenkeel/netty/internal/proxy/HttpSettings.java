package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.stream.Acceptor;
import java.util.List;

/**
 * One generation of an HTTP proxy's settings. A request refers to it only until it has its route,
 * so that neither a connection nor a long exchange keeps a replaced configuration alive.
 *
 * @param unrouted the destination of a request until it has a route, and if it gets none
 */
public record HttpSettings(
    Acceptor.Settings connections,
    List<Filter> filters,
    Routing routing,
    Destination unrouted,
    AddressRanges trustedProxies,
    Timeouts timeouts) {}
