package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.connection.internal.Connection;
import io.evenkeel.netty.internal.AddressRanges;
import io.evenkeel.netty.internal.OpenClients;
import java.util.function.Function;

/** What every connection of one HTTP proxy shares. */
public record HttpSettings(
    Routing routing,
    Function<Connection, UpstreamEdge> upstreamEdges,
    AddressRanges trustedProxies,
    long requestHeadNanos,
    long idleNanos,
    long tunnelNanos,
    boolean answersHalfClosed,
    OpenClients clients) {}
