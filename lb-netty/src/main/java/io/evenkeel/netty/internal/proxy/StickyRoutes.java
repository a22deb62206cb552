package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.http.exchange.Filter;
import java.util.List;
import java.util.Set;

/**
 * What sticky sessions and splits must know of a proxy's other routes. It refers to no pool, so an
 * exchange may keep it.
 *
 * @param filters the routes' sticky filters
 * @param directPools the names of the pools that have sessions without a split
 * @param haveSeveralScopes whether a client may need several cookies, each for a pool or a split
 */
public record StickyRoutes(
    List<Filter> filters, Set<String> directPools, boolean haveSeveralScopes) {}
