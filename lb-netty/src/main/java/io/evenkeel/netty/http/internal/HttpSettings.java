package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.AddressRanges;
import io.evenkeel.netty.internal.OpenClients;
import java.util.List;

/** What every connection of one HTTP proxy shares. */
public record HttpSettings(
    List<Filter> filters,
    Routing routing,
    AddressRanges trustedProxies,
    long requestHeadNanos,
    long idleNanos,
    long tunnelNanos,
    long filterNanos,
    boolean answersHalfClosed,
    OpenClients clients) {}
