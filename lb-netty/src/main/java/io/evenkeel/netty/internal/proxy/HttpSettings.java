package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.channel.ChannelPipeline;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
    Timeouts timeouts,
    @Nullable ErrorHandler errors,
    @Nullable Consumer<ChannelPipeline> requestHandlers) {}
