package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.OpenClients;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One generation of an HTTP proxy's settings. Each exchange keeps the one that it began under;
 * {@code latest} gives the one for the next. {@code unrouted} hears of requests that get no route,
 * and is null only if nobody listens at all.
 */
public record HttpSettings(
    List<Filter> filters,
    Routing routing,
    AddressRanges trustedProxies,
    long requestHeadNanos,
    long idleNanos,
    long tunnelNanos,
    long filterNanos,
    boolean answersHalfClosed,
    @Nullable AccessListener unrouted,
    OpenClients clients,
    Supplier<HttpSettings> latest) {}
